// Draws shapes with WebGL 2. A painter lasts as long as its context does.

import { linkedProgram } from "./shaders.js";
import { dot, plus, scaled } from "./vectors.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Placed, Section } from "./rays.js"
 * @import { Geometry } from "./scene.js"
 * @typedef {Placed & { colour: number[], heatScale: number }} Painted With a heat scale, the errors give the colour.
 */

const SEE_THROUGH = 0.35;
const CUT_FACE = [0.93, 0.87, 0.76];
const STRIPE_PIXELS = 10;

/** @type {(axis: number) => Geometry} */
function squareAcross(axis) {
  const corners = [[0, -2, -2], [0, 2, -2], [0, 2, 2], [0, -2, 2]];
  const positions = corners.flatMap((corner) => [0, 1, 2].map((along) => corner[(along + 3 - axis) % 3]));
  return { positions: new Float32Array(positions), indices: new Uint32Array([0, 1, 2, 0, 2, 3]), errors: new Float32Array() };
}
const SQUARES = [0, 1, 2].map(squareAcross);

export class Painter {
  /** @type {Map<Geometry, { array: WebGLVertexArrayObject, buffers: WebGLBuffer[] }>} */
  #uploads = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    const program = linkedProgram(gl);
    const names = ["view", "shift", "target", "zoom", "section", "colour", "heatScale", "stripe"];
    this.gl = gl;
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    gl.useProgram(program);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** Frees the shapes that were drawn so far. */
  forget() {
    for (const { array, buffers } of this.#uploads.values()) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
    this.#uploads.clear();
  }

  /** @param {Camera} camera @param {Painted[]} opaque @param {Painted[]} seeThrough @param {Section} [section] */
  paint(camera, opaque, seeThrough, section) {
    const { gl, uniforms } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    gl.uniformMatrix3fv(uniforms.view, true, camera.axes.flat());
    gl.uniform3fv(uniforms.target, camera.target);
    gl.uniform2fv(uniforms.zoom, camera.size.map((side) => (2 * camera.pixelsPerUnit) / side));
    this.#cutBy(section);
    opaque.forEach((painted) => this.#paintOpaque(painted));
    if (section && dot(section.normal, camera.axes[2]) > 0) {
      // The mesh comes first, so a hull's filling shows just where it holds more than the mesh.
      [...opaque, ...seeThrough].filter(({ shape }) => shape.closed).forEach((painted) => this.#paintSection(painted, section));
    }

    gl.depthMask(false);
    gl.enable(gl.CULL_FACE);
    gl.polygonOffset(-1, -64);
    for (const { shape, shift, colour, heatScale } of seeThrough) {
      this.#use(shape.geometry, shift, [...colour, SEE_THROUGH], heatScale);
      this.#draw(0, shape.geometry.indices.length);
    }
    gl.disable(gl.CULL_FACE);
  }

  /**
   * Of two faces in one plane the first must win everywhere, where rounding would mottle them. So each is
   * tested as if a little behind its place, and then leaves its true depth.
   * @param {Painted} painted
   */
  #paintOpaque({ shape, shift, colour, heatScale }) {
    const { gl } = this;
    const [all, ofCaps] = [shape.geometry.indices.length, 3 * shape.caps];
    this.#use(shape.geometry, shift, [...colour, 1], heatScale);
    gl.polygonOffset(0.5, 64);
    this.#draw(0, all - ofCaps);
    gl.uniform4fv(this.uniforms.colour, [...plus(scaled(CUT_FACE, 0.8), colour, 0.2), 1]);
    this.#draw(all - ofCaps, ofCaps);
    gl.polygonOffset(0, 0);
    this.#drawUnseen(all);
  }

  /**
   * The plane is inside a shape where the faces behind it do not cancel, which the stencil counts.
   * @param {Painted} painted @param {Section} section
   */
  #paintSection({ shape, shift, colour }, section) {
    const { gl, uniforms } = this;
    gl.enable(gl.STENCIL_TEST);
    gl.disable(gl.DEPTH_TEST);
    gl.stencilFunc(gl.ALWAYS, 0, 255);
    gl.stencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.INCR_WRAP);
    gl.stencilOpSeparate(gl.BACK, gl.KEEP, gl.KEEP, gl.DECR_WRAP);
    this.#use(shape.geometry, shift, [...colour, 1], 0);
    this.#drawUnseen(shape.geometry.indices.length);

    gl.enable(gl.DEPTH_TEST);
    gl.stencilFunc(gl.NOTEQUAL, 0, 255);
    gl.stencilOp(gl.ZERO, gl.ZERO, gl.ZERO);
    gl.uniform1f(uniforms.stripe, STRIPE_PIXELS * devicePixelRatio);
    this.#cutBy(undefined);
    this.#use(SQUARES[section.normal.findIndex(Boolean)], scaled(section.normal, section.offset), [...colour, 1], 0);
    this.#draw(0, 6);
    this.#cutBy(section);
    gl.uniform1f(uniforms.stripe, 0);
    gl.disable(gl.STENCIL_TEST);
  }

  /** @param {Section} [section] */
  #cutBy(section) {
    this.gl.uniform4fv(this.uniforms.section, section ? [...section.normal, section.offset] : [0, 0, 0, 0]);
  }

  /** @param {Geometry} geometry @param {number[]} shift @param {number[]} colour @param {number} heatScale */
  #use(geometry, shift, colour, heatScale) {
    const { gl, uniforms } = this;
    gl.bindVertexArray(this.#uploads.get(geometry)?.array ?? this.#upload(geometry));
    gl.uniform3fv(uniforms.shift, shift);
    gl.uniform4fv(uniforms.colour, colour);
    gl.uniform1f(uniforms.heatScale, heatScale);
  }

  /** @param {number} first @param {number} count */
  #draw(first, count) {
    if (count > 0) this.gl.drawElements(this.gl.TRIANGLES, count, this.gl.UNSIGNED_INT, 4 * first);
  }

  /** @param {number} count */
  #drawUnseen(count) {
    this.gl.colorMask(false, false, false, false);
    this.#draw(0, count);
    this.gl.colorMask(true, true, true, true);
  }

  /** @param {Geometry} geometry @returns {WebGLVertexArrayObject} */
  #upload(geometry) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffers = [geometry.positions, geometry.errors, geometry.indices].map((values, slot) => {
      const [buffer, isIndices] = [gl.createBuffer(), values === geometry.indices];
      const target = isIndices ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER;
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, values, gl.STATIC_DRAW);
      if (!isIndices && values.length > 0) {
        gl.enableVertexAttribArray(slot);
        gl.vertexAttribPointer(slot, values === geometry.positions ? 3 : 1, gl.FLOAT, false, 0, 0);
      }
      return buffer;
    });
    this.#uploads.set(geometry, { array, buffers });
    return array;
  }
}
