// Draws Plotly's figures. render/plotly.py writes this beside each, so no other page pays for it.
for (const frame of document.querySelectorAll(".ml-plotly:not([data-drawn])")) {
  frame.setAttribute("data-drawn", "");
  const figure = JSON.parse(frame.querySelector("template")?.content.textContent ?? "{}");
  const config = { ...figure.config, responsive: true, displaylogo: false, showSendToCloud: false };
  const plot = frame.appendChild(document.createElement("div"));
  import(frame.querySelector("link")?.href ?? "")
    .then(() => Reflect.get(window, "Plotly").newPlot(plot, { ...figure, config }))
    .catch((/** @type {Error} */ error) => {
      plot.textContent = `This figure could not be drawn: ${error.message}`;
    });
}
