/* Reads a character's meshes through Assimp, and binds them to the rig that our own reader made.
 *
 * A link's frame has no scale, so a bone carries a vertex v to F K v, where F is that frame and K
 * is the node's scale times the file's inverse bind matrix. With a rigid bind pose B, the vertex B
 * K v is carried to the same place. That is one point for all its bones if the file has one bind
 * pose. */
#include "scenarios/formats/animation.h"
#include "scenarios/formats/figure_materials.h"

/* A bone of one mesh. */
typedef struct mesh_bone {
    int joint;
    affine to_link;             /* K */
    const struct aiBone *pulls; /* NULL where it carries the whole mesh */
} mesh_bone;

typedef struct mesh_use {
    const struct aiMesh *mesh;
    int node;
} mesh_use;

typedef struct figure_reader {
    figure *made;
    arena *memory;
    const asset *from;
    const animation *scene;
    affine *rest;   /* per node */
    int *joints;    /* per node, or -1 */
    bool *is_bound; /* per joint */
    LIST(mesh_use) uses;
    ikb_error *error;
} figure_reader;

static bool is_number(const char *text, int number) {
    char *end;
    return strtol(text, &end, 10) == number && end != text && (!*end || *end == ']');
}

/* Where a name is missing or repeated, we and Assimp each make one up. */
static bool has_name(const figure_reader *self, int index, const char *name, bool is_renamed) {
    const char *own = animation_node(self->scene, index)->name;
    const char *mark = strrchr(own, '#');
    size_t length = mark && is_number(mark + 1, index) ? (size_t)(mark - own) : strlen(own);
    if (strnlen(name, length) == length && memcmp(own, name, length) == 0) {
        const char *rest = name + length;
        return is_renamed ? strlen(rest) == 3 && strspn(rest, "0123456789") == 3 : !*rest;
    }
    return strncmp(own, "node_", strlen("node_")) == 0 && strlen(name) > strlen("nodes[") &&
           strncmp(name, "nodes", strlen("nodes")) == 0 &&
           is_number(name + strlen("nodes["), index);
}

static ikb_status find_node(int *found, const figure_reader *self, const char *name, bool is_mesh) {
    int count = 0;
    for (int is_renamed = 0; is_renamed < 2 && count == 0; is_renamed++) {
        for (int i = 0; i < self->scene->nodes.count; i++) {
            const scene_node *node = animation_node(self->scene, i);
            if ((is_mesh ? node->has_mesh : node->role == NODE_BONE) &&
                has_name(self, i, name, is_renamed)) {
                *found = i;
                count++;
            }
        }
    }
    return count == 1 ? IKB_OK
                      : FAIL(self->error, IKB_UNSUPPORTED, "%d %s are named '%s'", count,
                             is_mesh ? "meshes" : "bones", name);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than BONE_DEPTH_LIMIT */
static ikb_status list_uses(figure_reader *self, const struct aiScene *file,
                            const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        mesh_use use = {file->mMeshes[node->mMeshes[i]]};
        TRY(find_node(&use.node, self, node->mName.data, true));
        (void)TRY_APPEND(self->memory, self->uses, use);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        TRY(list_uses(self, file, node->mChildren[i]));
    }
    return arena_status(self->memory, self->error);
}

static affine mesh_offset(const figure_reader *self, mesh_use use) {
    return affine_from_placement(animation_node(self->scene, use.node)->mesh_offset);
}

/* For FBX, Assimp's matrix holds only while the mesh's node is where it was bound, near the top. */
static affine inverse_bind(const figure_reader *self, mesh_use use, int bone,
                           const struct aiMatrix4x4 *m) {
    for (int i = 0; i < self->scene->bindings.count; i++) {
        const skin_binding *each = &self->scene->bindings.items[i];
        if (each->bone == bone && each->mesh_id == animation_node(self->scene, use.node)->mesh_id) {
            return affine_mul(each->place, mesh_offset(self, use));
        }
    }
    return (affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                    {m->a4, m->b4, m->c4}};
}

static mesh_bone make_bone(const figure_reader *self, int node, affine in_node,
                           const struct aiBone *pulls) {
    affine scale = affine_moved_to(self->rest[node], FRAME_IDENTITY);
    return (mesh_bone){self->joints[node], affine_mul(scale, in_node), pulls};
}

static bool has_weight(const struct aiBone *bone) {
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        if (bone->mWeights[i].mWeight > 0) {
            return true;
        }
    }
    return false;
}

/* The first is the highest of those that move it. */
static ikb_status list_bones(mesh_bone *bones, const figure_reader *self, mesh_use use) {
    for (unsigned i = 0; i < use.mesh->mNumBones; i++) {
        const struct aiBone *bone = use.mesh->mBones[i];
        int node = 0;
        TRY(find_node(&node, self, bone->mName.data, false));
        mesh_bone made =
            make_bone(self, node, inverse_bind(self, use, node, &bone->mOffsetMatrix), bone);
        bool leads = i == 0 ||
                     (has_weight(bone) && (!has_weight(bones->pulls) || made.joint < bones->joint));
        bones[i] = leads ? bones[0] : made;
        bones[0] = leads ? made : bones[0];
    }
    return IKB_OK;
}

static frame rest_frame(const figure_reader *self, int joint) {
    return affine_to_frame(self->rest[self->scene->joint_nodes[joint]]);
}

/* How nearly a mesh at `place` has its highest bone turned as at rest, from 0 to 1; or -1 if the
 * mesh has another size there than the bone gives it. */
static double likeness_to_rest(const figure_reader *self, const mesh_bone *bones, affine place) {
    affine bind = affine_mul(place, affine_inverse(bones->to_link));
    return affine_is_uniform(bind) && fabs(affine_determinant(bind) - 1) < 1e-4
               ? fabs(quat_dot(affine_to_frame(bind).rotation,
                               rest_frame(self, bones->joint).rotation))
               : -1;
}

/* Where the mesh lies in the bind pose, which is where an earlier one's bones put it. Otherwise it
 * may have been bound in its node's frame or in the world's; failing both, any place will do. */
static affine place_mesh(const figure_reader *self, mesh_use use, const mesh_bone *bones) {
    for (unsigned i = 0; i < use.mesh->mNumBones; i++) {
        if (self->is_bound[bones[i].joint] && has_weight(bones[i].pulls)) {
            return affine_mul(affine_from_frame(self->made->binds[bones[i].joint]),
                              bones[i].to_link);
        }
    }
    affine with_node = affine_mul(self->rest[use.node], mesh_offset(self, use));
    affine in_world = affine_from_frame(FRAME_IDENTITY);
    bool takes_node =
        likeness_to_rest(self, bones, with_node) >= likeness_to_rest(self, bones, in_world);
    affine place = takes_node ? with_node : in_world;
    return likeness_to_rest(self, bones, place) >= 0
               ? place
               : affine_mul(affine_from_frame(rest_frame(self, bones->joint)), bones->to_link);
}

static void bind_bones(const figure_reader *self, mesh_use use, const mesh_bone *bones) {
    affine place = place_mesh(self, use, bones);
    for (unsigned i = 0; i < use.mesh->mNumBones; i++) {
        placement bind = affine_to_placement(affine_mul(place, affine_inverse(bones[i].to_link)));
        if (!self->is_bound[bones[i].joint] && placement_is_finite(bind)) {
            self->made->binds[bones[i].joint] = (frame){bind.translation, bind.rotation};
            self->is_bound[bones[i].joint] = true;
        }
    }
}

static void bind_other_links(const figure_reader *self) {
    for (int i = 0; i < self->scene->joint_count; i++) {
        const ikb_joint *joint = ikb_rig_joint(self->from->rig, i);
        frame parent = joint->parent < 0 ? FRAME_IDENTITY : self->made->binds[joint->parent];
        if (!self->is_bound[i]) {
            self->made->binds[i] = frame_mul(parent, frame_read(&joint->origin));
        }
    }
}

/* Until the vertices are placed, a weight's `joint` is an index among the mesh's bones. */
static void add_weight(figure_vertex *vertex, joint_weight added) {
    int place = vertex->weight_count++;
    for (; place > 0 && vertex->weights[place - 1].weight < added.weight; place--) {
        vertex->weights[place] = vertex->weights[place - 1];
    }
    vertex->weights[place] = added;
}

/* The first pass counts them. A vertex that has none follows the first bone. */
static ikb_status gather_weights(figure_vertex *vertices, const figure_reader *self,
                                 const struct aiMesh *mesh, const mesh_bone *bones) {
    size_t total = mesh->mNumVertices;
    unsigned pulling = bones->pulls ? mesh->mNumBones : 0;
    for (unsigned b = 0; b < pulling; b++) {
        for (unsigned i = 0; i < bones[b].pulls->mNumWeights; i++, total++) {
            vertices[bones[b].pulls->mWeights[i].mVertexId].weight_count++;
        }
    }
    joint_weight *room = TRY_NEW(self->memory, joint_weight, total);
    TRY(arena_status(self->memory, self->error));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        vertices[i].weights = room;
        room += vertices[i].weight_count + 1;
        vertices[i].weight_count = 0;
    }
    for (unsigned b = 0; b < pulling; b++) {
        for (unsigned i = 0; i < bones[b].pulls->mNumWeights; i++) {
            struct aiVertexWeight pull = bones[b].pulls->mWeights[i];
            if (pull.mWeight > 0) {
                add_weight(&vertices[pull.mVertexId], (joint_weight){(int)b, pull.mWeight});
            }
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        if (vertices[i].weight_count == 0) {
            add_weight(&vertices[i], (joint_weight){0, 1});
        }
    }
    return IKB_OK;
}

static affine to_bind_pose(const figure_reader *self, const mesh_bone *bone) {
    return affine_mul(affine_from_frame(self->made->binds[bone->joint]), bone->to_link);
}

static vec3 vector_of(const struct aiVector3D *vectors, unsigned index) {
    return vectors ? (vec3){vectors[index].x, vectors[index].y, vectors[index].z} : (vec3){0, 0, 0};
}

static vec3 turn_normal(affine transform, vec3 normal) {
    affine inverse = affine_inverse(transform);
    vec3 turned = {vec3_dot(inverse.axes[0], normal), vec3_dot(inverse.axes[1], normal),
                   vec3_dot(inverse.axes[2], normal)};
    return isnormal(vec3_dot(turned, turned)) ? vec3_unit(turned) : (vec3){0, 1, 0};
}

static void place_vertex(figure_vertex *vertex, const figure_reader *self,
                         const struct aiMesh *mesh, unsigned index, const mesh_bone *bones) {
    vec3 own = vector_of(mesh->mVertices, index);
    vec3 uv = vector_of(mesh->mTextureCoords[0], index);
    affine heaviest = to_bind_pose(self, &bones[vertex->weights->joint]);
    vertex->normal = turn_normal(heaviest, vector_of(mesh->mNormals, index));
    vertex->uv[0] = uv.x;
    vertex->uv[1] = uv.y;
    double sum = 0;
    for (int i = 0; i < vertex->weight_count; i++) {
        sum += vertex->weights[i].weight;
    }
    for (joint_weight *each = vertex->weights; each < vertex->weights + vertex->weight_count;
         each++) {
        vec3 bound = affine_apply(to_bind_pose(self, &bones[each->joint]), own);
        *each = (joint_weight){bones[each->joint].joint, each->weight / sum};
        vertex->position = vec3_add(vertex->position, vec3_scale(bound, each->weight));
        double apart = vec3_length(vec3_sub(bound, affine_apply(heaviest, own)));
        self->made->misfit = fmax(self->made->misfit, each->weight * apart);
    }
}

static ikb_status add_mesh(const figure_reader *self, mesh_use use, const mesh_bone *bones) {
    const struct aiMesh *mesh = use.mesh;
    figure_mesh made = {animation_node(self->scene, use.node)->name,
                        .material = (int)mesh->mMaterialIndex};
    figure_vertex *vertices = LIST_EXTEND(self->memory, made.vertices, mesh->mNumVertices);
    TRY(vertices ? gather_weights(vertices, self, mesh, bones) : FAIL_MEMORY(self->error));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        place_vertex(&vertices[i], self, mesh, i, bones);
        if (!isfinite(vec3_length(vertices[i].position) + vertices[i].uv[0] + vertices[i].uv[1])) {
            return FAIL(self->error, IKB_BAD_INPUT, "a vertex of '%s' is not finite", made.name);
        }
    }
    bool is_mirrored = affine_determinant(bones->to_link) < 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (int i = 0; face->mNumIndices == 3 && i < 3; i++) {
            (void)TRY_APPEND(self->memory, made.corners,
                             (int)face->mIndices[is_mirrored ? 2 - i : i]);
        }
    }
    if (made.corners.count > 0) {
        (void)TRY_APPEND(self->memory, self->made->meshes, made);
    }
    self->made->has_morphs |= mesh->mNumAnimMeshes > 0;
    return arena_status(self->memory, self->error);
}

static ikb_status add_skinned(const figure_reader *self, mesh_use use) {
    mesh_bone *bones = TRY_NEW(self->memory, mesh_bone, use.mesh->mNumBones);
    TRY(arena_status(self->memory, self->error));
    TRY(list_bones(bones, self, use));
    bind_bones(self, use, bones);
    return add_mesh(self, use, bones);
}

static ikb_status add_rigid(const figure_reader *self, mesh_use use) {
    mesh_bone carrier = make_bone(self, use.node, mesh_offset(self, use), NULL);
    self->made->has_loose_meshes |= carrier.joint < 0;
    return carrier.joint < 0 ? IKB_OK : add_mesh(self, use, &carrier);
}

static ikb_status read_meshes(figure_reader *self, const struct aiScene *file) {
    const animation *scene = self->scene;
    self->joints = TRY_NEW(self->memory, int, scene->nodes.count);
    self->is_bound = TRY_NEW(self->memory, bool, scene->joint_count);
    self->made->binds = TRY_NEW(self->memory, frame, scene->joint_count);
    TRY(self->rest ? arena_status(self->memory, self->error) : FAIL_MEMORY(self->error));
    memset(self->joints, -1, (size_t)scene->nodes.count * sizeof *self->joints);
    for (int i = 0; i < scene->joint_count; i++) {
        self->joints[scene->joint_nodes[i]] = i;
    }
    TRY(list_uses(self, file, file->mRootNode));
    for (int i = 0; i < self->uses.count; i++) {
        mesh_use use = self->uses.items[i];
        TRY(use.mesh->mNumBones > 0 ? add_skinned(self, use) : IKB_OK);
    }
    bind_other_links(self);
    for (int i = 0; i < self->uses.count; i++) {
        mesh_use use = self->uses.items[i];
        TRY(use.mesh->mNumBones == 0 ? add_rigid(self, use) : IKB_OK);
    }
    return IKB_OK;
}

ikb_status figure_read(figure *self, arena *memory, const asset *from, ikb_error *error) {
    *self = (figure){0};
    void *assimp;
    TRY(assimp_load(&assimp, error));
    const struct aiScene *file = CALL(assimp, aiImportFile)(
        from->animation->path,
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenNormals);
    if (!file) {
        return FAIL(error, IKB_UNSUPPORTED, "Assimp says: %s", CALL(assimp, aiGetErrorString)());
    }
    figure_reader reader = {
        self,          memory, from, from->animation, animation_sample(from->animation, -1, 0),
        .error = error};
    ikb_status status = read_meshes(&reader, file);
    status =
        status == IKB_OK ? figure_read_materials(self, memory, from, assimp, file, error) : status;
    free(reader.rest);
    CALL(assimp, aiReleaseImport)(file);
    return status;
}
