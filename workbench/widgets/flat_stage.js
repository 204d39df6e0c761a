// The stage for a browser with no WebGL: triangles drawn against a depth buffer, lit like the pythreejs scene.

const KEY_LIGHT = [-4, 6, 10].map((x) => x / Math.hypot(-4, 6, 10));
const MOST_FLAT_PIXELS = 700_000;

export function hasWebGL() {
  const context = document.createElement("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

function copied(Type, { buffer, byteOffset, byteLength }) {
  return new Type(buffer.slice(byteOffset, byteOffset + byteLength));
}

// `turned` holds the object's three axes in the viewer's frame, and a bay shows a radius of `extent`.
export function drawFlat(canvas, meshes, turned, bays, extent) {
  const area = canvas.clientWidth * canvas.clientHeight;
  if (!area) return;
  const fineness = Math.min(2, Math.sqrt(MOST_FLAT_PIXELS / area));
  const width = Math.round(fineness * canvas.clientWidth);
  const height = Math.round(fineness * canvas.clientHeight);
  Object.assign(canvas, { width, height });
  const depths = new Float32Array(width * height).fill(-Infinity);
  const picture = { image: new ImageData(width, height), depths };
  const scale = Math.min(width / bays, height) / 2 / extent;
  const opaqueFirst = [...meshes].sort((a, b) => b.opacity - a.opacity);
  for (const mesh of opaqueFirst) {
    const bayCentre = ((mesh.bay + 0.5) * width) / bays;
    const corners = projected(mesh, turned, bayCentre, height / 2, scale);
    const colour = [1, 3, 5].map((at) => parseInt(mesh.colour.slice(at, at + 2), 16));
    const faces = copied(Uint32Array, mesh.faces);
    for (let i = 0; i < faces.length; i += 3) {
      fill(picture, corners[faces[i]], corners[faces[i + 1]], corners[faces[i + 2]], colour, mesh.opacity);
    }
  }
  canvas.getContext("2d").putImageData(picture.image, 0, 0);
}

function projected(mesh, turned, left, top, scale) {
  const points = copied(Float32Array, mesh.points);
  const normals = copied(Float32Array, mesh.normals);
  const along = (axis, v, i) => turned[0][axis] * v[i] + turned[1][axis] * v[i + 1] + turned[2][axis] * v[i + 2];
  const corners = [];
  for (let i = 0; i < points.length; i += 3) {
    const facing = KEY_LIGHT.reduce((sum, light, axis) => sum + light * along(axis, normals, i), 0);
    corners.push({
      x: left + scale * along(0, points, i),
      y: top - scale * along(1, points, i),
      z: along(2, points, i),
      light: mesh.lit ? 0.42 + 0.75 * Math.max(facing, 0) : 1,
    });
  }
  return corners;
}

function fill({ image, depths }, a, b, c, colour, opacity) {
  const { data, width, height } = image;
  const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  if (!area) return;
  const left = Math.max(0, Math.round(Math.min(a.x, b.x, c.x)));
  const right = Math.min(width, Math.round(Math.max(a.x, b.x, c.x)));
  const top = Math.max(0, Math.round(Math.min(a.y, b.y, c.y)));
  const bottom = Math.min(height, Math.round(Math.max(a.y, b.y, c.y)));
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const dx = column + 0.5 - a.x;
      const dy = row + 0.5 - a.y;
      const ofB = (dx * (c.y - a.y) - dy * (c.x - a.x)) / area;
      const ofC = (dy * (b.x - a.x) - dx * (b.y - a.y)) / area;
      const ofA = 1 - ofB - ofC;
      const depth = ofA * a.z + ofB * b.z + ofC * c.z;
      const pixel = row * width + column;
      if (ofA < 0 || ofB < 0 || ofC < 0 || depth < depths[pixel]) continue;
      if (opacity === 1) depths[pixel] = depth;
      const light = ofA * a.light + ofB * b.light + ofC * c.light;
      const behind = ((1 - opacity) * data[4 * pixel + 3]) / 255;
      for (let channel = 0; channel < 3; channel++) {
        const mixed = opacity * light * colour[channel] + behind * data[4 * pixel + channel];
        data[4 * pixel + channel] = mixed / (opacity + behind);
      }
      data[4 * pixel + 3] = 255 * (opacity + behind);
    }
  }
}
