/* Reads a PNG's samples as they are stored. libpng's simpler interface would apply a gamma. */
#include <png.h>
#include <stdlib.h>

#include "scenarios/formats/height_map.h"

enum { CHANNELS = 3, CHANNEL_BYTES = 2 };

typedef struct png_input {
    const char *next;
    size_t left;
    height_map *map;
    arena *memory;
    ikb_error *error;
    unsigned char *pixels; /* a row, or all the rows of an interlaced image */
} png_input;

static void take_bytes(png_structp png, png_bytep into, size_t count) {
    png_input *input = png_get_io_ptr(png);
    if (count > input->left) {
        png_error(png, "it is cut short");
    }
    memcpy(into, input->next, count);
    input->next += count;
    input->left -= count;
}

static void give_up(png_structp png, png_const_charp message) {
    error_set(png_get_error_ptr(png), "this is no readable PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static ikb_status keep_row(const png_input *input, int row, const unsigned char *pixel) {
    const height_map *map = input->map;
    for (int column = 0; column < map->columns; column++, pixel += CHANNELS * CHANNEL_BYTES) {
        if (memcmp(pixel, pixel + CHANNEL_BYTES, (CHANNELS - 1) * CHANNEL_BYTES) != 0) {
            return FAIL(input->error, IKB_BAD_INPUT,
                        "the pixel in row %d, column %d has a colour, and a height map is grey",
                        row + 1, column + 1);
        }
        map->samples[row * map->columns + column] = (uint16_t)(pixel[0] << 8 | pixel[1]);
    }
    return IKB_OK;
}

static ikb_status decode(png_input *input, png_structp png, png_infop info) {
    png_set_read_fn(png, input, take_bytes);
    png_read_info(png, info);
    TRY(height_map_reserve(input->map, input->memory, png_get_image_width(png, info),
                           png_get_image_height(png, info), input->error));
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_strip_alpha(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_bytes = png_get_rowbytes(png, info);
    size_t stride = passes > 1 ? row_bytes : 0;
    input->pixels = calloc(row_bytes + stride * (size_t)input->map->rows, 1);
    if (!input->pixels) {
        return FAIL_MEMORY(input->error);
    }
    for (int pass = 1; pass <= passes; pass++) {
        for (int row = 0; row < input->map->rows; row++) {
            png_read_row(png, input->pixels + row * stride, NULL);
            TRY(pass == passes ? keep_row(input, row, input->pixels + row * stride) : IKB_OK);
        }
    }
    return IKB_OK;
}

static ikb_status decode_or_give_up(png_input *input, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return IKB_BAD_INPUT;
    }
    return decode(input, png, info);
}

ikb_status height_map_read_png(height_map *map, arena *memory, const char *bytes, size_t length,
                               ikb_error *error) {
    png_input input = {bytes, length, map, memory, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    ikb_status status = info ? decode_or_give_up(&input, png, info) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    free(input.pixels);
    return status;
}
