// A square to draw a digit on. After each stroke it sends the picture as a PNG.
export default function ({ parentElement, setStateValue }) {
  const canvas = parentElement.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const wipe = () => pen.clearRect(0, 0, canvas.width, canvas.height);
  const place = (event) => {
    const box = canvas.getBoundingClientRect();
    const scale = canvas.width / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  };
  const drawTo = (event) => {
    pen.lineTo(...place(event));
    pen.stroke();
  };
  Object.assign(pen, { lineWidth: 18, lineCap: "round", lineJoin: "round", strokeStyle: "#000" });

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pen.beginPath();
    pen.moveTo(...place(event));
    drawTo(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && drawTo(event);
  canvas.onpointerup = () => setStateValue("picture", canvas.toDataURL("image/png"));
  parentElement.querySelector("button").onclick = () => {
    wipe();
    setStateValue("picture", "");
  };
}
