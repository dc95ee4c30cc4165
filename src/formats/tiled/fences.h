/* Outlines as walls between cells. */
#pragma once

#include "formats/tiled/canvas.h"

/* Bars, both ways, each step whose line from centre to centre crosses the canvas's `outline`. A
 * step to or from a wall is left alone, so that a patch can open that cell. */
ow_status ow_canvas_fence(ow_canvas *canvas, bool is_closed);
