//! The `ProBuilder` skills. They read a mesh from its scene, and have the editor change it.

mod edits;
mod materials;
mod mesh;
mod reads;
mod shapes;

use scenewright_skills::{Call, Kind, Module, Result, Skill, skill};
use serde_json::Value as Json;

pub const MODULE: Module = Module { name: "ProBuilder", skills: SKILLS };

const PACKAGE: &str = "com.unity.probuilder";
const FACES: &str = "name instanceId:int=0 path faceIndexes";

const fn edit(
    name: &'static str,
    description: &'static str,
    parameters: &'static str,
    run: fn(&mut Call<'_, '_>) -> Result<Json>,
) -> Skill {
    skill(name, Kind::Modify, description, parameters, run).packages(PACKAGE).in_editor()
}

const SKILLS: &[Skill] = &[
    skill(
        "probuilder_create_shape",
        Kind::Create,
        "Make an editable shape: Cube, Sphere, Cylinder, Cone, Torus, Prism, Arch, Pipe, Stairs, Door or Plane.",
        "shape=Cube name x:float=0 y:float=0 z:float=0 sizeX:float=1 sizeY:float=1 sizeZ:float=1 rotX:float=0 \
         rotY:float=0 rotZ:float=0 parent",
        shapes::create,
    )
    .gives("name instanceId entityId shape position size vertexCount faceCount")
    .tags("blockout greybox level geometry mesh model wall ramp")
    .packages(PACKAGE)
    .in_editor(),
    skill(
        "probuilder_create_batch",
        Kind::Create,
        "Make several shapes. items: [{shape, name, x, y, z, sizeX.., rotX.., parent, materialPath}].",
        "items! defaultParent",
        shapes::create_batch,
    )
    .gives("totalItems successCount failCount results")
    .tags("many blockout greybox level geometry")
    .packages(PACKAGE)
    .in_editor(),
    skill(
        "probuilder_get_info",
        Kind::Query,
        "Read a ProBuilder mesh's counts, bounds and materials.",
        "name instanceId:int=0 path",
        reads::info,
    )
    .gives("name vertexCount faceCount edgeCount triangleCount shapeType position bounds materials submeshFaceCounts")
    .tags("inspect geometry size")
    .packages(PACKAGE),
    skill(
        "probuilder_get_vertices",
        Kind::Query,
        "List the vertex positions of a ProBuilder mesh, in its own space.",
        "name instanceId:int=0 path vertexIndexes verbose:bool=true",
        reads::vertices,
    )
    .gives("name vertexCount faceCount vertices")
    .tags("points corners coordinates")
    .packages(PACKAGE),
    edit(
        "probuilder_extrude_faces",
        "Pull faces out of a mesh. faceIndexes is text such as 0,2; without it, every face.",
        "name instanceId:int=0 path faceIndexes distance:float=0.5 method=FaceNormal",
        edits::extrude_faces,
    )
    .gives("name extrudedFaceCount method distance totalFaces totalVertices")
    .tags("push extend raise"),
    edit(
        "probuilder_delete_faces",
        "Delete faces of a mesh.",
        "name instanceId:int=0 path faceIndexes!",
        edits::delete_faces,
    )
    .gives("name deletedCount remainingFaces remainingVertices")
    .tags("remove hole opening polygon")
    .risky(),
    edit("probuilder_merge_faces", "Make several faces of a mesh one.", FACES, edits::merge_faces)
        .gives("name mergedFromCount totalFaces totalVertices")
        .tags("join combine polygons"),
    edit("probuilder_flip_normals", "Turn faces of a mesh to look the other way.", FACES, edits::flip_normals)
        .gives("name flippedCount")
        .tags("invert reverse inside out room"),
    edit(
        "probuilder_conform_normals",
        "Turn the faces that disagree with most of their neighbours.",
        FACES,
        edits::conform_normals,
    )
    .gives("name status notification faceCount")
    .tags("fix unify consistent winding"),
    edit(
        "probuilder_detach_faces",
        "Part faces from the rest of their mesh, as copies or in place of the originals.",
        "name instanceId:int=0 path faceIndexes deleteSourceFaces:bool=false",
        edits::detach_faces,
    )
    .gives("name detachedFaceCount deleteSourceFaces totalFaces totalVertices")
    .tags("separate split"),
    edit("probuilder_subdivide", "Split faces of a mesh into smaller ones.", FACES, edits::subdivide)
        .gives("name totalFaces totalVertices")
        .tags("detail tessellate cut"),
    edit(
        "probuilder_bevel_edges",
        "Cut edges off at an angle. edgeIndexes is vertex pairs such as 0-1,2-3; without it, every edge.",
        "name instanceId:int=0 path edgeIndexes amount:float=0.2",
        edits::bevel_edges,
    )
    .gives("name beveledEdgeCount newFaceCount amount totalFaces totalVertices")
    .tags("chamfer round soften corners"),
    edit(
        "probuilder_extrude_edges",
        "Pull new faces out of edges, given as vertex pairs such as 0-1,2-3.",
        "name instanceId:int=0 path edgeIndexes! distance:float=0.5 extrudeAsGroup:bool=true \
         enableManifoldExtrude:bool=false",
        edits::extrude_edges,
    )
    .gives("name extrudedEdgeCount newEdgeCount distance extrudeAsGroup totalFaces totalVertices")
    .tags("extend wall rim"),
    edit(
        "probuilder_bridge_edges",
        "Add a face between two edges, each a vertex pair such as 0-1.",
        "name instanceId:int=0 path edgeA! edgeB! allowNonManifold:bool=false",
        edits::bridge_edges,
    )
    .gives("name bridgedEdge totalFaces totalVertices")
    .tags("connect fill gap"),
    edit(
        "probuilder_weld_vertices",
        "Join vertices that lie within a radius of each other.",
        "name instanceId:int=0 path vertexIndexes! radius:float=0.01",
        edits::weld_vertices,
    )
    .gives("name inputVertexCount weldedVertexCount radius totalVertices")
    .tags("merge seam points"),
    edit(
        "probuilder_move_vertices",
        "Move vertices of a mesh by an offset.",
        "name instanceId:int=0 path vertexIndexes! deltaX:float=0 deltaY:float=0 deltaZ:float=0",
        edits::move_vertices,
    )
    .gives("name movedVertexCount delta totalVertices")
    .tags("shift points slope taper reshape"),
    edit(
        "probuilder_set_vertices",
        "Put vertices at positions in the mesh's own space. vertices: [{index, x, y, z}].",
        "name instanceId:int=0 path vertices!",
        edits::set_vertices,
    )
    .gives("name setVertexCount totalVertices")
    .tags("points coordinates reshape"),
    edit(
        "probuilder_center_pivot",
        "Move a mesh's pivot to its middle, or to a point of the world.",
        "name instanceId:int=0 path worldX:float worldY:float worldZ:float",
        edits::center_pivot,
    )
    .gives("name pivot")
    .tags("origin recenter"),
    edit(
        "probuilder_combine_meshes",
        "Join meshes into the first, and delete the others. names is parted by commas; without it, the selection.",
        "names",
        edits::combine,
    )
    .gives("name instanceId combinedCount resultMeshCount vertexCount faceCount")
    .tags("merge objects one")
    .risky(),
    edit(
        "probuilder_set_face_material",
        "Give faces a material, by its path or by its slot in the renderer.",
        "name instanceId:int=0 path faceIndexes materialPath submeshIndex:int=-1",
        materials::set_on_faces,
    )
    .gives("name affectedFaces materialCount")
    .tags("paint texture side"),
    skill(
        "probuilder_set_material",
        Kind::Modify,
        "Give a ProBuilder mesh a material, or a color, for which one is made in Assets/Materials.",
        "name instanceId:int=0 path materialPath r:float g:float b:float a:float",
        materials::set,
    )
    .gives("name material")
    .tags("paint colour tint")
    .packages(PACKAGE),
];
