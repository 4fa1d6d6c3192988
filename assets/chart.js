// A Plotly figure that is redrawn in place. Streamlit's own chart is rebuilt whenever its figure changes, which
// blinks and takes three times as long.
const FULL_SCREEN = {
  name: "Full screen",
  icon: { width: 24, height: 24, path: "M2 2h8v3H5v5H2zM14 2h8v8h-3V5h-5zM2 14h3v5h5v3H2zM19 14h3v8h-8v-3h5z" },
  click: (plot) => (document.fullscreenElement ? document.exitFullscreen() : plot.parentElement.requestFullscreen()),
};

function templateOf(holder) {
  const style = getComputedStyle(holder);
  const [text, ground, family] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`),
  );
  const font = { color: text, family, size: 12 };
  const rule = "rgba(138, 143, 152, .2)";
  const axis = { gridcolor: rule, zerolinecolor: rule, ticks: "", title: { font: { size: 14 } } };
  return {
    layout: {
      font,
      paper_bgcolor: ground,
      plot_bgcolor: ground,
      margin: { pad: 3 }, // taken from the room between tick labels and axis titles
      hoverlabel: { bgcolor: ground, bordercolor: "#8a8f98", font },
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: axis,
      scene: { xaxis: axis, yaxis: axis, zaxis: axis },
    },
  };
}

// A row of a typed array would reach the server as an object with numbered keys.
const detailsOf = (points = []) => points.flatMap(({ customdata }) => (customdata ? [Array.from(customdata)] : []));

export default async function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const holder = parentElement.querySelector(".chart");
  const plot = holder.firstElementChild;
  await import(new URL(data.library, document.baseURI));

  async function draw() {
    const look = { template: templateOf(holder), width: holder.clientWidth, height: holder.clientHeight };
    const wanted = JSON.stringify(look) + data.figure;
    if (look.width && wanted !== plot.drawn) {
      plot.drawn = wanted;
      const figure = JSON.parse(data.figure);
      const config = { ...data.config, modeBarButtonsToAdd: [FULL_SCREEN] };
      const clickmode = data.reports === "selection" ? "event+select" : "event";
      // A zoom or a selection lasts as long as the figure does, whatever its size and theme.
      await Plotly.react(plot, figure.data, { ...figure.layout, ...look, clickmode, uirevision: data.figure }, config);
      for (const event of ["click", "selected", "deselect"]) plot.removeAllListeners(`plotly_${event}`);
      if (data.reports === "click") {
        plot.on("plotly_click", ({ points }) => setTriggerValue("clicked", detailsOf(points)));
      } else if (data.reports === "selection") {
        plot.on("plotly_selected", (event) => event && setStateValue("selected", detailsOf(event.points)));
        plot.on("plotly_deselect", () => setStateValue("selected", []));
      }
    }
    holder.ariaBusy = false;
  }

  holder.sizes?.disconnect();
  holder.sizes = new ResizeObserver(() => requestAnimationFrame(draw));
  holder.sizes.observe(holder);
  await draw();
  return () => {
    holder.sizes.disconnect();
    Plotly.purge(plot);
  };
}
