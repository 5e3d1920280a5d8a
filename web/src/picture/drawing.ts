// The only module that imports Cytoscape, which so stays in a chunk of its own.
import cytoscape, { type ElementDefinition, type EventObjectNode, type StylesheetJson } from "cytoscape";
import { placesOf } from "./layout";
import type { Figure, Scene } from "./scene";

const PADDING = 20;
/** How far a link that is no branch curves away from the straight line. */
const BOW = 28;
/** A small picture is not blown up to fill its box. */
const MAX_FITTED_ZOOM = 1.1;

export interface Drawing {
  zoomBy: (factor: number) => void;
  fit: () => void;
}

/** The drawing follows the colour scheme and its box's size, until `signal` ends it. */
export function draw(
  container: HTMLElement,
  scene: Scene,
  onOpen: (figure: Figure) => void,
  signal: AbortSignal,
): Drawing {
  const cy = cytoscape({
    container,
    elements: elementsOf(scene),
    style: stylesIn(container),
    layout: { name: "preset" },
    minZoom: 0.2,
    maxZoom: 3,
    // The wheel scrolls the page.
    userZoomingEnabled: false,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  // The box grows with the picture, which so stays large enough to read.
  const { w, h } = cy.elements().boundingBox();
  container.style.aspectRatio = `${w + 2 * PADDING} / ${h + 2 * PADDING}`;
  container.style.maxHeight = `${h * MAX_FITTED_ZOOM + 2 * PADDING}px`;

  function fit(): void {
    cy.fit(undefined, PADDING);
    cy.zoom(Math.min(cy.zoom(), MAX_FITTED_ZOOM)).center();
  }
  function point({ target }: EventObjectNode, isOver: boolean): void {
    cy.elements().not(target.closedNeighborhood()).toggleClass("faded", isOver);
    target.connectedEdges().toggleClass("pointed", isOver);
    container.style.cursor = isOver && !target.hasClass("centre") ? "pointer" : "";
    container.title = isOver ? (target.data("figure") as Figure).name : "";
  }
  cy.on("resize", fit).resize();
  cy.on("mouseover", "node", (event) => point(event, true));
  cy.on("mouseout", "node", (event) => point(event, false));
  cy.on("tap", "node", ({ target }: EventObjectNode) => {
    if (!target.hasClass("centre")) onOpen(target.data("figure") as Figure);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => cy.style(stylesIn(container)), {
    signal,
  });
  signal.addEventListener("abort", () => cy.destroy());

  return {
    fit,
    zoomBy: (factor) =>
      cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } }),
  };
}

function elementsOf(scene: Scene): ElementDefinition[] {
  const { figures, links } = scene;
  const nodes = placesOf(scene).map(({ x, y, side }, index) => {
    const figure = figures[index];
    return {
      data: { id: figure.id, label: figure.name, figure },
      position: { x, y },
      classes: [figure.kind, side, index === 0 ? "centre" : "", figure.isDeprecated ? "deprecated" : ""],
    };
  });
  const edges = links.map(({ kind, near, words, far, isBranch }, index) => {
    const earlier = links.slice(0, index).filter((other) => other.near === near && other.far === far);
    return {
      data: { source: figures[near].id, target: figures[far].id, words, bow: BOW * (1 + earlier.length) },
      classes: [isBranch ? "branch" : "across", kind.endsWith("RELATION") ? "relation" : ""],
    };
  });
  return [...nodes, ...edges];
}

function stylesIn(container: HTMLElement): StylesheetJson {
  // A canvas knows no CSS variables, so an element works each colour out.
  const [text, muted, surface, accent, warn] = ["text", "muted", "surface", "accent", "warn"].map((name) => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  });
  const lettering = {
    "font-family": getComputedStyle(container).fontFamily,
    "text-wrap": "ellipsis",
    "text-background-color": surface,
    "text-background-opacity": 1,
    "text-background-padding": "1px",
  } as const;
  return [
    {
      selector: "node",
      style: {
        ...lettering,
        label: "data(label)",
        width: 13,
        height: 13,
        color: text,
        "font-size": 13,
        "text-valign": "center",
        "text-max-width": "200px",
        "text-events": "yes",
      },
    },
    { selector: ".left", style: { "text-halign": "left", "text-margin-x": -6 } },
    { selector: ".right", style: { "text-halign": "right", "text-margin-x": 6 } },
    { selector: ".above", style: { "text-valign": "top", "text-margin-y": -4, "text-max-width": "140px" } },
    { selector: ".concept", style: { shape: "round-rectangle", "background-color": accent } },
    { selector: ".entity", style: { "background-color": warn } },
    { selector: ".centre", style: { width: 22, height: 22, "font-size": 15, "font-weight": "bold" } },
    { selector: ".deprecated", style: { "background-opacity": 0.3, "font-style": "italic" } },
    {
      selector: "edge",
      style: {
        ...lettering,
        width: 1,
        color: muted,
        "line-color": muted,
        "target-arrow-color": muted,
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.7,
        "font-size": 11,
        "text-max-width": "90px",
        events: "no",
      },
    },
    {
      selector: ".branch",
      style: {
        "curve-style": "round-taxi",
        "taxi-direction": "horizontal",
        "taxi-turn": -105,
        "taxi-turn-min-distance": 0,
        "z-index": 1,
        "target-label": "data(words)",
        "target-text-offset": 48,
      },
    },
    {
      selector: ".across",
      style: {
        "curve-style": "unbundled-bezier",
        "control-point-distances": "data(bow)",
        "line-style": "dashed",
        "line-opacity": 0.45,
        "text-rotation": "autorotate",
      },
    },
    // Its words would cover other things, so they show only while one of its ends is pointed at.
    { selector: ".across.pointed", style: { label: "data(words)", "line-opacity": 1 } },
    { selector: ".relation", style: { color: accent } },
    { selector: ".faded", style: { opacity: 0.15 } },
  ];
}
