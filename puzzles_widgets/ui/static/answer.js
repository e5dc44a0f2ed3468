// Writes an exercise's answer cell, and reports what is in it. JupyterLab and Notebook 7 let a
// widget reach its notebook. Elsewhere this reports nothing, so Python claims nothing.

// The answer's cell, or the index for a new one. It must run after the exercise and before any
// tests, so it is sought only among the answers that directly follow the exercise's cell.
function findAnswer(cells, model) {
  const exercise = cells.findIndex((cell) => cell.id === model.get("cell_id"));
  if (exercise < 0) return null;
  const prefix = model.get("prefix");
  let index = exercise + 1;
  for (; cells[index]?.cell_type === "code"; index++) {
    const heading = cells[index].getSource().split("\n")[0].trim();
    if (heading === prefix + model.get("name")) return { cell: cells[index] };
    if (!heading.startsWith(prefix)) break;
  }
  return { index };
}

export default () => ({
  initialize({ model }) {
    const context = model.widget_manager?.context;
    const notebook = context?.model?.sharedModel;
    if (!notebook?.cells || !findAnswer(notebook.cells, model)) return undefined;
    const link = new Link(model);
    const textNow = () => findAnswer(notebook.cells, model)?.cell?.getSource() ?? "";
    let textBeingSaved = null;
    let savedText = null;
    let lastReport = null;

    const report = () => {
      const text = textNow();
      const message = { kind: "answer-cell", text, saved: text === savedText };
      if (JSON.stringify(message) !== lastReport) link.send(message);
      lastReport = JSON.stringify(message);
    };
    const reportAnyway = () => {
      lastReport = null;
      report();
    };
    const onSave = (_, state) => {
      if (state === "started") textBeingSaved = textNow();
      if (state === "completed") savedText = textBeingSaved;
      report();
    };
    link.on("message", ({ text }) => {
      const place = findAnswer(notebook.cells, model);
      if (place?.cell) {
        place.cell.setSource(text);
        place.cell.setOutputs([]);
      } else if (place) {
        const metadata = { trusted: true };
        notebook.insertCell(place.index, { cell_type: "code", source: text, metadata });
      }
      reportAnyway();
    });
    link.on("state", reportAnyway);
    context.model.contentChanged.connect(report);
    context.saveState.connect(onSave);
    report();
    return () => {
      context.model?.contentChanged.disconnect(report);
      context.saveState.disconnect(onSave);
      link.close();
    };
  },
  render() {},
});
