// Quaternions are [x, y, z, w].

export const multiply = ([ax, ay, az, aw], [bx, by, bz, bw]) => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by - ax * bz + ay * bw + az * bx,
  aw * bz + ax * by - ay * bx + az * bw,
  aw * bw - ax * bx - ay * by - az * bz,
];

export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

export function rotate(quaternion, point) {
  const halfway = multiply(quaternion, [...point, 0]);
  return multiply(halfway, inverse(quaternion)).slice(0, 3);
}

export function normalised(vector) {
  const length = Math.hypot(...vector);
  return vector.map((x) => x / length);
}

export function about(axis, angle) {
  const vectorPart = normalised(axis).map((x) => x * Math.sin(angle / 2));
  return [...vectorPart, Math.cos(angle / 2)];
}
