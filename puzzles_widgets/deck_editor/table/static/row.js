// One row as it is seen: its number, its two faces, and any remark. table/rows.py sends the data.

function withRole(role, element) {
  element.setAttribute("role", role);
  return element;
}

// In the direction of its own letters, whatever that of the page.
function ownText(className, ...children) {
  return Object.assign(make("span", className, ...children), { dir: "auto" });
}

// The grid has the focus and takes the keys, so a button in it is no stop for Tab.
function rowButton(action, text, label) {
  const button = make("button", `pw-deck-${action}`, text);
  Object.assign(button, { type: "button", tabIndex: -1, title: label });
  button.dataset.action = action;
  button.setAttribute("aria-label", label);
  return button;
}

// `drawings` has one for each face that has been drawn.
function rowElement(row, drawings, words, isEditable) {
  const { number, faces, remark } = row;
  const element = withRole("row", make("div", "pw-deck-row"));
  element.append(withRole("rowheader", make("div", "pw-deck-number", number)));
  element.append(...faces.map((face, side) => faceCell(face, side, drawings[side], words)));
  if (isEditable && !remark?.isQuiet) {
    const drop = rowButton("drop", "×", words.gettext("Leave out row {number}", { number }));
    element.append(withRole("gridcell", make("div", "pw-deck-end", drop)));
  }
  if (remark) {
    element.classList.add(remark.isQuiet ? "pw-is-quiet" : "pw-is-to-check");
    element.classList.toggle("pw-is-left-out", remark.isLeftOut);
    element.append(remarkCell(row, words, isEditable));
  }
  return element;
}

function faceCell({ text, picture, sound }, side, drawing, words) {
  const cell = withRole("gridcell", make("div", "pw-deck-face"));
  cell.dataset.side = side;
  if (picture !== null) cell.append(pictureBox(picture, drawing));
  if (sound !== null) cell.append(rowButton("play", "", words.gettext("Play {sound}", { sound })));
  if (drawing?.runs.length) {
    const maths = withRole("img", ownText("pw-deck-words", ...withFormulas(drawing.runs)));
    maths.setAttribute("aria-label", text);
    cell.append(maths);
  } else if (text) {
    cell.append(ownText("pw-deck-words", text));
  } else if (sound !== null && picture === null) {
    cell.append(ownText("pw-deck-words pw-deck-aside", sound));
  }
  return cell;
}

// It has its size before the picture comes, so that the rows hold still.
function pictureBox(name, drawing) {
  const box = make("span", "pw-deck-picture", drawing ? "?" : "");
  box.title = name;
  if (drawing?.picture) box.replaceChildren(Object.assign(make("img", ""), { src: drawing.picture, alt: name }));
  return box;
}

// A run is words, or a piece of a formula. Pieces that touch run from left to right.
function withFormulas(runs) {
  const nodes = [];
  for (const run of runs) {
    if (typeof run === "string") {
      nodes.push(run);
      continue;
    }
    if (!(nodes.at(-1) instanceof Element)) {
      nodes.push(Object.assign(make("span", "pw-deck-formula"), { dir: "ltr" }));
    }
    const [src, width, height, depth] = run;
    const piece = Object.assign(make("img", ""), { src, alt: "" });
    piece.style.cssText = `width: ${width}em; height: ${height}em; vertical-align: ${-depth}em`;
    nodes.at(-1).append(piece);
  }
  return nodes;
}

function remarkCell({ number, remark }, words, isEditable) {
  const fate = remark.isLeftOut ? words.gettext("Left out") : words.gettext("Check");
  const detail = ownText("pw-deck-aside", remark.detail);
  const sentence = make("span", "", make("b", "", fate), " ", remark.text, " ", detail);
  const cell = withRole("gridcell", make("div", "pw-deck-remark", sentence));
  if (isEditable && remark.canKeep) {
    cell.append(rowButton("keep", words.gettext("Keep"), words.gettext("Keep row {number}", { number })));
  }
  return cell;
}
