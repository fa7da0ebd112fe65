/* ikbench spheres: collision spheres from a robot's meshes. */
#include "bench/tools/spheres/spheres.h"

#include <unistd.h>

#include "bench/cli/command.h"
#include "scenarios/settings/document.h"

static ikb_status read_request(sphere_request *request, arena *memory, const arguments *given,
                               ikb_error *error) {
    *request = (sphere_request){.rig = flag_text(given, "rig"),
                                .given = flag_text(given, "spheres"),
                                .out = flag_text(given, "out"),
                                .packages = flag_values(given, "packages")};
    if (!request->rig) {
        return FAIL(error, IKB_BAD_INPUT, "give a robot with --rig FILE");
    }
    if (request->given) {
        bool fits = request->out || flag_given(given, "count") || flag_given(given, "bulge");
        return fits ? FAIL(error, IKB_BAD_INPUT,
                           "--spheres only measures; --out, --count and --bulge are for fitting")
                    : IKB_OK;
    }
    long long count = 0;
    const setting *bulge =
        setting_new_text(memory, flag_text(given, "bulge"), &(setting){.source = "--bulge"});
    TRY(flag_integer(&count, given, "count", 1, IKB_SHAPE_LIMIT, error));
    TRY(setting_length(&request->bulge, bulge, (length_units){.metres_per_unit = 1}, error));
    if (bulge && request->bulge <= 0) {
        return SETTING_FAIL(bulge, error, "must be positive, not %s", bulge->text);
    }
    request->count = (int)count;
    if (!request->out) {
        request->out = formatted(memory, "%s-spheres.yaml", path_stem(memory, request->rig));
    }
    if (access(request->out, F_OK) == 0 && !flag_given(given, "force")) {
        return FAIL(error, IKB_BAD_INPUT, "%s exists, and may hold your edits; --force replaces it",
                    request->out);
    }
    return IKB_OK;
}

static ikb_status run(const arguments *given, ikb_error *error) {
    arena memory = {0};
    sphere_request request;
    ikb_status status = read_request(&request, &memory, given, error);
    status = status == IKB_OK ? spheres_run(&request, error) : status;
    arena_free(memory);
    return status;
}

static const flag own_flags[] = {
    {"rig", "FILE", "a robot with collision meshes or shapes"},
    {"out", "FILE", "the file of spheres to write (default: ROBOT-spheres.yaml)"},
    {"count", "N", "the most spheres for the whole robot (default: 8 for each link)"},
    {"bulge", "LENGTH", "add spheres until none stands out farther, in metres or with mm or cm"},
    {"packages", "DIR", "where to find the meshes of package:// names", .repeats = true},
    {"spheres", "FILE", "measure and draw these spheres instead of fitting any"},
    {"force", NULL, "replace the file if it exists"},
    {0}};

const command spheres_command = {
    .name = "spheres",
    .usage = "--rig FILE [--out FILE] [--count N | --bulge LENGTH]",
    .summary = "Fit collision spheres to a robot's meshes, and draw them",
    .details = "The spheres hold every triangle, so a pose that they find free is free for the\n"
               "meshes too. The file also lists the pairs of links that need no check. Edit it as\n"
               "you like, and give it to other commands with --spheres.\n\n"
               "  ikbench spheres --rig panda.urdf\n"
               "  ikbench solve --rig panda.urdf --tip panda_hand --spheres panda-spheres.yaml",
    .flags = {own_flags},
    .run = run};
