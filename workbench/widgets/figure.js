import { figureView, saveFigure } from "./figure_view.js";
import { askForLibrary, receiveLibrary } from "./plotly_library.js";

function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (message.library) receiveLibrary(buffers[0]);
    if (message.download) saveFigure(model.get("spec"), message.download);
  });
}

function render({ model, el }) {
  const figure = figureView(el, (click) => model.send({ click }));
  function show() {
    figure.show(model.get("spec"));
    figure.setStale(model.get("stale"));
  }
  model.on("change:spec", show);
  model.on("change:stale", show);
  show();
  const stopAsking = askForLibrary(() => model.send({ library: true }));
  return () => {
    stopAsking();
    figure.close();
  };
}

export default { initialize, render };
