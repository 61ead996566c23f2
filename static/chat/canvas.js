// A sheet to draw on, by pointer or by keyboard.

const STEP = 30;
const MOVES = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

/** Returns a function that gives the drawing as a PNG. */
export function drawOn(canvas, colour, undo) {
  const pen = canvas.getContext("2d");
  const strokes = [];
  let stroke = null;
  let cursor = [canvas.width / 2, canvas.height / 2];

  function paint({ withCursor = false } = {}) {
    Object.assign(pen, { fillStyle: "#fff", lineWidth: 12, lineCap: "round", lineJoin: "round" });
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (const { style, points } of strokes) {
      pen.strokeStyle = style;
      pen.beginPath();
      for (const [x, y] of [points[0], ...points]) pen.lineTo(x, y);
      pen.stroke();
    }
    if (!withCursor) return;
    Object.assign(pen, { strokeStyle: "#000", lineWidth: stroke ? 10 : 3 });
    pen.strokeRect(cursor[0] - 15, cursor[1] - 15, 30, 30);
  }

  const lower = (at) => strokes.push((stroke = { style: colour.value, points: [at] }));
  const under = ({ offsetX, offsetY }) => [offsetX, offsetY].map((each) => (each * canvas.width) / canvas.clientWidth);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    lower(under(event));
    paint();
  });
  canvas.addEventListener("pointermove", (event) => event.buttons && stroke?.points.push(under(event)) && paint());
  canvas.addEventListener("lostpointercapture", () => (stroke = null));
  canvas.addEventListener("keydown", (event) => {
    if (event.key === " ") {
      if (stroke) stroke = null;
      else lower(cursor);
    } else if (event.key in MOVES) {
      cursor = cursor.map((each, axis) => Math.min(Math.max(each + MOVES[event.key][axis], 0), canvas.width));
      stroke?.points.push(cursor);
    } else {
      return;
    }
    event.preventDefault();
    paint({ withCursor: true });
  });
  undo.addEventListener("click", () => {
    strokes.pop();
    stroke = null;
    paint();
  });

  paint();
  return () => {
    paint();
    return new Promise((resolve) => canvas.toBlob(resolve));
  };
}
