// Square pictures, a byte of grey to a pixel.

const OPAQUE = 0xff000000;
const EACH_CHANNEL = 0x010101;

export function paint(canvas, grey, size) {
  if (canvas.width !== size) canvas.width = canvas.height = size;
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = OPAQUE | (grey[i] * EACH_CHANNEL);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

export function inflate(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}
