/**
 * Written by `python -m scripts.wire_types` from the dataclasses in `scenes/`, which say what each field means.
 * @import {Code, Exact, Ghost, Layers, NdArray} from "./types.js"
 * @typedef {{kind: "Scene", stage: Array<Panel>, steps: number, lines: Array<VerdictLine>, lines_by: Index | null, line_headings: Array<string>, curves: Array<Panel>, formulas: Array<[string, string]>, readouts: Array<Readout>, dial: Scale | null, timeline: Scale | null, notes: Array<string>, final_note: string, intro: string, gauges: Array<Readout>, opens: string, judged: Array<Judged> | null, more_steps: number, subject: string, live: Live | null} & {run: string, palette: Record<string, [string, string]>, final_loss: number | null}} Scene
 * @typedef {{kind: "Panel", id: string, title: string, frame: Frame, layers: Array<Layer>, tools: Array<Tool>, keys: Array<LegendEntry>, caption: string, hint: string, flat: Panel | null, short: boolean, quiet: boolean, upfront: boolean, wide: boolean, plane: Plane | null} & {turned?: boolean}} Panel
 * @typedef {{kind: "Frame", x: Axis, y: Axis, z: Axis | null, aspect: number | null, shrinks: boolean, zoom: "free" | "inside" | "none", bare: boolean}} Frame
 * @typedef {{kind: "Axis", title: string, span: Array<number>, log: boolean, style: "number" | "count" | "percent" | "1-2-5", ticks: Array<[number, string]> | null, grid: boolean, from_zero: boolean}} Axis
 * @typedef {Points | Line | Contour | Mesh | Heatmap | Thresholds | Placeholder | Trail | Field | Marks | Cursor | HessianAxes | Chord | Graph | Tiles | Network | Judging | Ghost} Layer
 * @typedef {{kind: "Points", coordinates: Array<NdArray>, name: string, symbol: "circle" | "diamond" | "square" | "triangle-up" | "x" | "star" | "triangle-down" | "cross" | "triangle-left" | "triangle-right", colour: string, size: number, edge: string, hollow: boolean, role: Role | null, rows: NdArray | null}} Points
 * @typedef {"data" | "optimum" | "baseline" | "loss" | "margin" | "final" | "threshold"} Role
 * @typedef {{kind: "Line", x: NdArray, y: NdArray, colour: string, name: string, dashed: boolean, role: Role | null}} Line
 * @typedef {{kind: "Contour", x: NdArray, y: NdArray, heights: NdArray, levels: NdArray, style: "bands" | "lines" | "dashes", colour: string, role: Role | null, floor: number | null}} Contour
 * @typedef {{kind: "Mesh", x: NdArray, y: NdArray, heights: NdArray, shades: NdArray}} Mesh
 * @typedef {{kind: "Heatmap", x: NdArray, y: NdArray, values: NdArray, colours: Array<[number, string]>, span: [number, number], log: boolean, ticks: Array<[number, string]> | null, hover: string}} Heatmap
 * @typedef {{kind: "Thresholds", marks: Array<[number, string]>, role: Role | null}} Thresholds
 * @typedef {{kind: "Placeholder", text: string}} Placeholder
 * @typedef {{kind: "Trail", points: Track, colour: string, arrows: Track | null}} Trail
 * @typedef {{kind: "Track", values: NdArray, by: Array<Index>, coarse: boolean, follows_handles: boolean, follows: Follow | null, exact: boolean, steps: NdArray | null}} Track
 * @typedef {"step" | "dial"} Index
 * @typedef {{kind: "Follow", run: number | null, quantities: Array<string>, matrix: Exact | null, offset: Exact | null, ticks: Array<Exact> | null, formulas: Code | null, rows: Exact | null, step: number | null}} Follow
 * @typedef {{kind: "Field", scores: Product, view: [number, number, number, number], fill: boolean, colour: string, class_colours: Array<string>, threshold: number | null}} Field
 * @typedef {{kind: "Product", coefficients: Track, basis: Track, follows: Follow | null, formula: Code | null, given: Array<NdArray>, layers: Layers | null}} Product
 * @typedef {{kind: "Marks", x: Series, y: Series, style: "line" | "dashes" | "dots" | "diamonds" | "rings" | "bars" | "level bars" | "histogram", colour: string, size: number, mask: Track | null, base: Track | null}} Marks
 * @typedef {Track | Product} Series
 * @typedef {{kind: "Cursor", at: Track, level: boolean, colour: string, role: Role | null}} Cursor
 * @typedef {{kind: "HessianAxes", point: Track, directions: Track, values: Track}} HessianAxes
 * @typedef {{kind: "Chord", values: NdArray, broken: NdArray, grid: NdArray, view: [number, number, number, number], error: number, role: Role | null}} Chord
 * @typedef {{kind: "Graph", name: string, values: Track, colour: string, dotted: boolean, brief: string}} Graph
 * @typedef {{kind: "Tiles", scores: Track, side: number, labels: Array<string>, columns: number, class_colours: Array<string>, shown: Track | null, pixels: boolean, dialled: boolean}} Tiles
 * @typedef {{kind: "Network", scores: Product, gradients: Track, dead: Track, shown: Array<Array<number>>, inputs: Array<string>, outputs: Array<string>, most_layers: number, image_side: number}} Network
 * @typedef {{kind: "Judging", view: "confusion" | "roc" | "predictions", x: Track | null, y: Track | null, rows: NdArray | null}} Judging
 * @typedef {Pick | Scrub | Hover | Handles | Draw} Tool
 * @typedef {{kind: "Pick", origin: NdArray, axes: NdArray, snaps: boolean, digits: number}} Pick
 * @typedef {{kind: "Scrub", target: Index, positions: NdArray | null}} Scrub
 * @typedef {{kind: "Hover", points: NdArray}} Hover
 * @typedef {{kind: "Handles", points: NdArray}} Handles
 * @typedef {{kind: "Draw", rows: Array<Array<number>>, classes: Array<LegendEntry>, view: [number, number, number, number], features: number, limit: number, active: boolean}} Draw
 * @typedef {{kind: "LegendEntry", symbol: string, colour: string, text: string, role: Role | null, brief: string}} LegendEntry
 * @typedef {{kind: "Plane", run: number, origin: Exact, axes: Exact, dual: Exact, levels: Exact, turns: boolean, side: number, bent: boolean, in_line: number}} Plane
 * @typedef {{kind: "VerdictLine", status: string, text: string, label: string, colour: string, detail: string, advice: AdviceButton | null, headline: string, progress: Progress | null, brief: string}} VerdictLine
 * @typedef {{kind: "AdviceButton", text: string, changes: Record<string, string>}} AdviceButton
 * @typedef {{kind: "Progress", losses: NdArray, noisy: boolean}} Progress
 * @typedef {{kind: "Readout", label: string, values: Series, style: "number" | "percent" | "count" | "total", role: "loss" | "gradient" | "weights" | "quality" | "counter" | "hint" | null, brief: string}} Readout
 * @typedef {{kind: "Scale", name: string, labels: Array<string>, start: number}} Scale
 * @typedef {{kind: "Judged", name: string, colour: string, scores: Product, classes: Array<LegendEntry>, y: NdArray, held_out: NdArray, threshold: number | null, joint: boolean}} Judged
 * @typedef {{kind: "Live", sliders: Array<Slider>, recipes: Array<Recipe>, moves: Array<"start" | "points">, most_eta_changes: number}} Live
 * @typedef {{kind: "Slider", key: string, label: string, symbol: string, value: number, stops: Array<number>, limits: [number, number], runs: Array<number>, owners: Array<number> | null, of_run: number | null, later: Array<[number, number]> | null, safe: number | null, auto: boolean | null}} Slider
 * @typedef {{kind: "Recipe", problem: DataRecipe | SurfaceRecipe, start: Exact, typed_start: boolean, values: Record<string, number>, eta_after: Array<[number, number]>, steps: number, tol: number, rule: Code, constants: Array<string>, uses_hessian: boolean, schedule: Code, search: string | null, batches: Record<string, any> | null, jitter: Exact | null, ceiling: number, settles: boolean, lowest: number | null, step_rule: StepRule | null, piece: number}} Recipe
 * @typedef {{kind: "DataRecipe", digest: string, x: Exact, y: Exact, held_out: NdArray, scale: boolean, target: boolean, scale_target: boolean, layers: Layers, cost: [Code, Code] | null, penalty: Code, proximal: [Code, Code] | null, mean: boolean, free_bias: boolean, never_zero: boolean, ceiling_terms: [number, number], from_typed: Exact | null, exponents: Array<Array<number>> | null, kernel: KernelRecipe | null}} DataRecipe
 * @typedef {{kind: "KernelRecipe", term: Code, formula: Code, degree: number, factored: boolean, tolerance: number}} KernelRecipe
 * @typedef {{kind: "SurfaceRecipe", first: Code, second: Code}} SurfaceRecipe
 * @typedef {{kind: "StepRule", curvature: number, given: Array<number>, formula: Code}} StepRule
 */
export {};
