// What `scene.rs` wrote, as shapes to draw. Positions and `errors` are shares of the diagonal, from the origin.

import { plus, scaled } from "./vectors.js";

/**
 * @typedef {object} Figures In the mesh's units.
 * @property {number | null} [vertices]
 * @property {number | null} [volume]
 * @property {number} [error]
 *
 * @typedef {Figures & { centre: number[], positions: string, indices: string, errors?: string, caps?: number,
 *   closed: boolean, kind?: string }} PackedShape
 *
 * @typedef {object} PackedScene
 * @property {string} title
 * @property {boolean} whole Whether the meshes are whole ones, not pieces.
 * @property {number[]} origin
 * @property {number} diagonal
 * @property {string | null} units
 * @property {number | null} error
 * @property {number | null} tolerance
 * @property {number | null} reach The radius of the ball that the errors are measured for.
 * @property {number[]} up
 * @property {string[]} meshNames
 * @property {string[]} hullNames For the hulls of all the groups, in a row. Those past its end keep their own.
 * @property {number[][]} colours
 * @property {{ mesh: PackedShape, hulls: PackedShape[] }[]} groups
 *
 * @typedef {object} Geometry
 * @property {Float32Array} positions
 * @property {Uint32Array} indices
 * @property {Float32Array} errors One for each vertex of a hull.
 *
 * @typedef {object} Shape
 * @property {string} name
 * @property {string} kind
 * @property {Geometry} geometry
 * @property {number[]} colour
 * @property {number[]} centre It flies away from the origin along this.
 * @property {number} caps How many of the last triangles are cut faces.
 * @property {boolean} closed
 * @property {Figures} figures
 * @property {Shape} [owner] The piece that a hull belongs to.
 *
 * @typedef {Omit<PackedScene, "groups" | "colours" | "error"> & { meshes: Shape[], hulls: Shape[], error: number,
 *   worst?: { hull: Shape, point: number[] } }} Scene
 */

const GREY = [0.8, 0.82, 0.86];
/** A piece's hulls are its colour, moved so far towards white or black. */
const SHADES = [0, -0.4, 0.55, -0.2, 0.3, -0.55, 0.75];

/** @type {(text?: string) => ArrayBuffer} */
function unpacked(text = "") {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes.buffer;
}

/** @type {(colour: number[], shade: number) => number[]} */
const shaded = (colour, shade) => plus(scaled(colour, 1 - Math.abs(shade)), [1, 1, 1], Math.max(shade, 0));

/** @type {(packed: PackedShape, name: string, colour: number[], centre: number[]) => Shape} */
function shapeOf({ positions, indices, errors, vertices, volume, error, ...packed }, name, colour, centre) {
  const geometry = {
    positions: new Float32Array(unpacked(positions)),
    indices: new Uint32Array(unpacked(indices)),
    errors: new Float32Array(unpacked(errors)),
  };
  const { kind = "mesh", caps = 0, closed } = packed;
  return { name, kind, geometry, colour, centre, caps, closed, figures: { vertices, volume, error } };
}

/** @type {(hulls: Shape[]) => Scene["worst"]} */
function worstPlace(hulls) {
  let [most, worst] = [1e-5, /** @type {Scene["worst"]} */ (undefined)];
  for (const hull of hulls) {
    const { errors, positions } = hull.geometry;
    errors.forEach((error, at) => {
      if (error > most) [most, worst] = [error, { hull, point: [...positions.subarray(3 * at, 3 * at + 3)] }];
    });
  }
  return worst;
}

/**
 * The hulls of a whole mesh fly apart around it. A piece flies with its hulls.
 * @type {(packed: PackedScene) => Scene}
 */
export function unpackScene({ groups, colours, ...scene }) {
  const [meshes, hulls] = /** @type {Shape[][]} */ ([[], []]);
  groups.forEach((group, index) => {
    const owner = scene.whole
      ? shapeOf(group.mesh, scene.meshNames[index] ?? "mesh", GREY, [0, 0, 0])
      : shapeOf(group.mesh, scene.meshNames[index] ?? `piece_${index}`, colours[index], group.mesh.centre);
    meshes.push(owner);
    group.hulls.forEach((hull, own) => {
      const shade = shaded(owner.colour, SHADES[own % SHADES.length]);
      hulls.push(
        scene.whole
          ? shapeOf(hull, `${hull.kind}_${hulls.length}`, colours[hulls.length], hull.centre)
          : { ...shapeOf(hull, `${owner.name}_hull_${own}`, shade, owner.centre), owner },
      );
    });
  });
  const error = scene.error ?? hulls.reduce((most, hull) => Math.max(most, hull.figures.error ?? 0), 0);
  return { ...scene, meshes, hulls, error, worst: worstPlace(hulls) };
}
