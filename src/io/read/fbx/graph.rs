//! An FBX as a tree, with each mesh read once, and its animations sampled at a steady rate.

use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};

use nalgebra::Vector4;
use ufbx::{AnimStack, InheritModeHandling, LoadOpts, PropFlags, PropType};

use super::polygons::{Skinning, by_material};
use super::{material_names, matrix, parse, use_material, visible_nodes};
use crate::geometry::{Mat4, Rigid, Trs, Turn, Vec3};
use crate::io::fault::Fault;
use crate::io::read::builder::{Budget, Builder};
use crate::scene::animation::{Animation, Property, Track};
use crate::scene::graph::Skin;
use crate::scene::{Node, Scene};

const KEYS_PER_SECOND: f64 = 30.0;

pub(in crate::io::read) fn read(bytes: &[u8]) -> Result<Scene, Fault> {
    // Helper nodes leave a plain tree, where a node inherits all of its parent's transform.
    let inherit_mode_handling = InheritModeHandling::HelperNodes;
    let file =
        parse(bytes, LoadOpts { ignore_embedded: true, inherit_mode_handling, ..LoadOpts::default() })?;
    let (mut scene, mut budget, names) = (Scene::default(), Budget::default(), material_names(&file));
    // The file lists each node after its parent. Hidden ones stay, as bones are often hidden.
    file.nodes.iter().try_for_each(|node| scene.add_node(described(node)).map(drop))?;
    let mut meshes = BTreeMap::new();
    for (node, mesh) in
        visible_nodes(&file)?.into_iter().filter_map(|node| Some((node, node.mesh.as_deref()?)))
    {
        let (index, skin) = (node.element.typed_id as usize, mesh.skin_deformers.first());
        let offset = if skin.is_some() { Mat4::identity() } else { matrix(&node.geometry_to_node) };
        let materials: Vec<u32> = node.materials.iter().map(|own| own.element.typed_id).collect();
        let key =
            (mesh.element.typed_id, materials, Vec::from_iter(offset.iter().map(|entry| entry.to_bits())));
        let (own, vertices): &(_, Vec<u32>) = match meshes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                budget.spend(mesh.num_indices.max(3 * mesh.num_triangles).max(mesh.num_vertices))?;
                let (mut builder, mut vertices) = (Builder::default(), Vec::new());
                for (slot, (patch, sources)) in by_material(mesh, node, Skinning::Left)? {
                    use_material(&mut builder, node, slot, &names);
                    builder.add_instance(&patch, &offset);
                    vertices.extend(sources);
                }
                let mesh = builder.has_a_shape().then(|| builder.into_mesh()).transpose()?;
                new.insert((mesh.map(|mesh| scene.add_mesh(mesh)), vertices))
            }
        };
        budget.spend(skin.map_or(0, |skin| vertices.len() + skin.clusters.len()))?;
        scene.nodes[index].mesh = *own;
        scene.nodes[index].skin = skin.map(|skin| skin_of(skin, node, vertices));
    }
    for stack in &file.anim_stacks {
        scene.animations.extend(animation(&file, stack, &mut budget)?);
    }
    Ok(scene)
}

fn described(node: &ufbx::Node) -> Node {
    let extra = |prop: &ufbx::Prop| {
        let value = match prop.type_ {
            PropType::String => prop.value_str.to_string(),
            PropType::Boolean => (prop.value_int != 0).to_string(),
            _ => prop.value_vec4.x.to_string(),
        };
        (prop.name.to_string(), value)
    };
    let own = node.element.props.props.iter().filter(|prop| prop.flags.has_any(PropFlags::USER_DEFINED));
    let [shift, turn, scale] = parts(&node.local_transform);
    let pose = Rigid::from_parts(shift.xyz().into(), Turn::new_normalize(turn.into()));
    Node {
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        extras: own.map(extra).collect(),
        rest: Some(Trs { pose, scale: scale.xyz() }),
        ..Node::new(&node.element.name).transform(matrix(&node.node_to_parent).into())
    }
}

fn parts(&ufbx::Transform { translation, rotation, scale }: &ufbx::Transform) -> [Vector4<f64>; 3] {
    let [shift, scale] = [translation, scale].map(|own| Vec3::new(own.x, own.y, own.z).push(1.0));
    [shift, Vector4::new(rotation.x, rotation.y, rotation.z, rotation.w), scale]
}

/// `vertices` are the file's, for each of ours. One with no weights stays with the mesh's own node.
fn skin_of(skin: &ufbx::SkinDeformer, node: &ufbx::Node, vertices: &[u32]) -> Skin {
    let unbound = (node.element.typed_id as usize, matrix(&node.geometry_to_node));
    let bone = |cluster: &ufbx::SkinCluster| {
        cluster
            .bone_node
            .as_ref()
            .map_or(unbound, |bone| (bone.element.typed_id as usize, matrix(&cluster.geometry_to_bone)))
    };
    let (mut bones, count) =
        (Vec::from_iter(skin.clusters.iter().map(|own| bone(own))), skin.clusters.len() as u32);
    let of_vertex = |&vertex: &u32| {
        let own = skin.vertices.get(vertex as usize);
        let own = own
            .and_then(|own| skin.weights.get(own.weight_begin as usize..)?.get(..own.num_weights as usize));
        let own = own.into_iter().flatten().filter(|own| own.weight > 0.0 && own.cluster_index < count);
        Skin::normalised(own.map(|own| (own.cluster_index, own.weight)).collect(), count)
    };
    let weights: Vec<Vec<(u32, f64)>> = vertices.iter().map(of_vertex).collect();
    bones.extend((count == 0 || weights.iter().any(|own| own[0].0 == count)).then_some(unbound));
    Skin { bones, weights }
}

fn animation(file: &ufbx::Scene, stack: &AnimStack, budget: &mut Budget) -> Result<Option<Animation>, Fault> {
    let props = stack.layers.iter().flat_map(|layer| &layer.anim_props);
    let moved =
        props.filter(|prop| prop.element.type_ == ufbx::ElementType::Node).map(|prop| prop.element.typed_id);
    let moved = moved.flat_map(|node| {
        let helper = file.nodes[node as usize].scale_helper.as_ref();
        [node].into_iter().chain(helper.map(|helper| helper.element.typed_id))
    });
    let (steps, mut tracks) =
        (((stack.time_end - stack.time_begin) * KEYS_PER_SECOND).round() as u32, Vec::new());
    for node in moved.collect::<BTreeSet<u32>>() {
        budget.add(10 * (u64::from(steps) + 1))?;
        let at = |time: f64| {
            (time, parts(&file.nodes[node as usize].evaluate_transform(&stack.anim, stack.time_begin + time)))
        };
        let frames: Vec<_> = (0..=steps).map(|step| at(f64::from(step) / KEYS_PER_SECOND)).collect();
        if frames.iter().flat_map(|(_, values)| values).any(|value| !value.sum().is_finite()) {
            return Err(Fault::new(format!(
                "the animation {:?} has keys that are not finite",
                &*stack.element.name
            )));
        }
        for (part, property) in
            [Property::Translation, Property::Rotation, Property::Scale].into_iter().enumerate()
        {
            let keys = frames.iter().map(|(time, values)| (*time, values[part])).collect();
            let mut track = Track { node: node as usize, property, keys, is_stepped: false };
            if !track.moves() {
                track.keys.truncate(1);
            }
            tracks.push(track);
        }
    }
    Ok((!tracks.is_empty()).then(|| Animation { name: stack.element.name.to_string(), tracks }))
}
