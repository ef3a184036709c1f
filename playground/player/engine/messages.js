/**
 * What the page and the worker send each other.
 * @import {Follow, Plane, Recipe} from "../scene.js"
 * @import {NdArray} from "../types.js"
 *
 * What the user has changed: for each run its numbers and later steps, and for all of them the start and the points.
 * @typedef {{values: Record<string, number>, eta_after?: [number, number][]}} RunEdits
 * @typedef {{runs: RunEdits[], start?: number[], rows?: number[][]}} Edits
 *
 * What the pictures need besides the runs: scores on grids, and each plane with the heights over it.
 * @typedef {{plane: Plane, runs: number[], x: ArrayLike<number>, y: ArrayLike<number>}} PlaneGrid
 * @typedef {{recipes: Recipe[], grids: Follow[], planes: PlaneGrid[], hessians: boolean}} Setup
 * @typedef {{number: number, edits: Edits, setup?: Setup}} Request
 *
 * `changed` says that the objective is another, and `recast` that the weights mean something else.
 * @typedef {{steps: number, stop: string, eta?: number, changed: boolean, recast: boolean, quantities: Record<string, NdArray>}} Outcome
 * @typedef {{plane: Plane, heights?: {x: Float64Array, y: Float64Array, values: Float64Array}}} PlaneLoss
 * @typedef {{runs: Outcome[], designs: (Float64Array | null)[], planeLosses: PlaneLoss[]}} Reply
 */
export {};
