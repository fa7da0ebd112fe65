/* Any bytes as a rig's file. What is read must then describe itself and play. */
#ifndef IKBENCH_TESTS_RIG_FUZZ_H
#define IKBENCH_TESTS_RIG_FUZZ_H

#include <stdio.h>

#include "base/text_file.h"
#include "scenarios/formats/describe.h"
#include "scenarios/formats/readers.h"
#include "tests/formats/fuzz/fuzz.h"

static inline void exercise_asset(const asset *loaded) {
    int count = ikb_rig_joint_count(loaded->rig);
    ikb_transform *frames = calloc((size_t)count, sizeof *frames);
    FILE *nowhere = fopen("/dev/null", "we");
    PROMISE(frames && nowhere && asset_describe(nowhere, loaded, NULL) == IKB_OK);
    asset_describe_clips(nowhere, loaded);
    (void)asset_check_chain(loaded, -1, count - 1, NULL);
    for (int i = 0; i < loaded->clip_count; i++) {
        const clip *played = &loaded->clips[i];
        PROMISE(played->frame_count > 0 && played->frame_time > 0 && played->duration >= 0);
        asset_sample_frames(frames, loaded, i, 0.37 * played->duration);
        asset_sample_frames(frames, loaded, i, played->duration);
    }
    (void)fclose(nowhere);
    free(frames);
}

typedef ikb_status rig_reader(asset *self, source *file, ikb_error *error);

/* The file is placed in a folder that does not exist, so that it can refer to no other. */
static inline int fuzz_rig(rig_reader *read, bool is_text, const uint8_t *data, size_t size) {
    source file = {.path = "/dev/null/rig", .bytes = fuzz_copy(data, size), .length = size};
    asset *loaded = calloc(1, sizeof *loaded);
    PROMISE(loaded);
    ikb_error error = {""};
    ikb_status status =
        is_text ? text_decode(&file.bytes, &file.length, file.path, &error) : IKB_OK;
    if (fuzz_accepted(status == IKB_OK ? read(loaded, &file, &error) : status, &error, file.path)) {
        exercise_asset(loaded);
    }
    asset_destroy(loaded);
    free(file.bytes);
    return 0;
}

#endif
