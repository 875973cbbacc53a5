// The real libraries must fit the types that stand for them. `npm run lint` checks this file, and nothing runs it.

import RAPIER from "@dimforge/rapier3d-compat";
import * as THREE from "three";

import { fracture, rapierCollider, replaceBody, type StoredBody, threeGeometry, threeMaterials } from "../src/index.js";

export function shatter(world: RAPIER.World, body: RAPIER.RigidBody, mesh: THREE.Mesh, baked: StoredBody): [RAPIER.RigidBody[], THREE.Mesh[]] {
  world.createCollider(rapierCollider(RAPIER, baked), body);
  const [pieces, inside] = [fracture(mesh.geometry), new THREE.MeshBasicMaterial()];
  const meshes = pieces.map((piece) => new THREE.Mesh(threeGeometry(THREE, piece), threeMaterials(piece, mesh.material, inside)));
  return [replaceBody(RAPIER, world, body, pieces), meshes];
}
