export const nextFrame = () => new Promise(requestAnimationFrame);

export function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

export function add(parent, tag, properties) {
  return parent.appendChild(create(tag, properties));
}
