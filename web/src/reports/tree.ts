// The search tree, to pan and zoom. It is shown as an image, so nothing in it can act on the page.

import { button, type Child, download, make } from "../dom.ts";

const ZOOM_STEP = 1.3;

export function tree(svg: string): Child[] {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "The search tree", draggable: false });
  const ariaLabel = "Search tree. Drag or use the arrow keys to pan, and + or - to zoom";
  const frame = make("div", { className: "tree", tabIndex: 0, role: "group", ariaLabel }, image);
  let scale = 1;
  /** The point at `x` and `y` in the frame stays where it is. */
  const zoom = (factor: number, x = frame.clientWidth / 2, y = 0): void => {
    const old = scale;
    scale = Math.min(3, Math.max(Math.min(0.2, frame.clientWidth / image.naturalWidth), old * factor));
    const [left, top] = [(frame.scrollLeft + x) * (scale / old) - x, (frame.scrollTop + y) * (scale / old) - y];
    image.width = image.naturalWidth * scale;
    frame.scrollTo(left, top);
  };
  const fitting = (): number => frame.clientWidth / image.naturalWidth;
  image.addEventListener("load", () => {
    zoom(Math.min(1, Math.max(0.7, fitting())));
    const root = /<g class="goal"><rect x="([\d.]+)"[^>]* width="([\d.]+)"/.exec(svg);
    frame.scrollLeft = (Number(root?.[1]) + Number(root?.[2]) / 2) * scale - frame.clientWidth / 2;
  });
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1, event.clientX - left, event.clientY - top);
  });
  frame.addEventListener("keydown", ({ key }) => void ("+=-".includes(key) && zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP)));
  // A finger and the arrow keys scroll the frame without any help.
  image.addEventListener("pointerdown", ({ pointerType, pointerId }) => void (pointerType === "mouse" && image.setPointerCapture(pointerId)));
  image.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) frame.scrollBy(-movementX, -movementY);
  });
  const controls = [
    button("Zoom in", () => zoom(ZOOM_STEP)),
    button("Zoom out", () => zoom(1 / ZOOM_STEP)),
    button("Fit", () => zoom(fitting() / scale)),
    button("Download SVG", () => download("search-tree.svg", svg)),
  ];
  return [make("div", "controls", ...controls), frame];
}
