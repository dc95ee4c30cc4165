/* A canvas turns outlines into cells. Each cell has 8 x 8 sample points. Shapes are drawn onto
 * those, and a commit then sets the cells in which enough are covered. */
#pragma once

#include "formats/tiled/model/model.h"

typedef enum ow_line_rule {
    OW_LINES_UNDECIDED = -1,
    OW_LINES_IGNORED,
    OW_LINES_BLOCK,
} ow_line_rule;

/* What drawing a shape does. */
typedef enum ow_pen {
    OW_PEN_WALLS,  /* it covers points, and a polyline does as lines= says */
    OW_PEN_LEDGES, /* the same, but a polyline always covers its cells */
    OW_PEN_THICK,  /* it covers points, but polylines and thin walls set no cell */
    OW_PEN_FENCES, /* it bars the steps that its outline crosses */
} ow_pen;

typedef struct ow_canvas {
    ow_tiled *map;
    int lines; /* an ow_line_rule */
    ow_pen pen;
    /* By whether a cell is shifted, and by direction: the points between its centre and that
     * neighbour's. */
    uint64_t toward[2][8];
    int threshold;   /* how many points make a cell count as covered */
    uint64_t *masks; /* by cell; NULL until something is drawn */
    uint32_t *drawn; /* the cells whose masks are not 0 */
    size_t drawn_count;
    uint64_t work;   /* roughly the points and edges visited, held to a limit */
    size_t too_thin; /* how many shapes covered no point */
    bool has_met_line;
    OW_ARRAY(ow_point) outline;
    OW_ARRAY(double) crossings; /* where the outline crosses one row of points */
} ow_canvas;

/* Reads the options cover= and lines=. */
ow_status ow_canvas_open(ow_canvas *canvas, ow_tiled *map);
void ow_canvas_free(ow_canvas *canvas);

/* Call before drawing: counts the work against the limit, and allocates the masks on first use. */
ow_status ow_canvas_add_work(ow_canvas *canvas, double work);

/* These draw `outline`, which is in pixels from the grid's corner. */
ow_status ow_canvas_fill(ow_canvas *canvas);
ow_status ow_canvas_stroke(ow_canvas *canvas);

/* Sets each covered cell that does not block yet to `tile`, and clears the canvas. If `tile`
 * blocks, it is also set where a thin shape passes between the centres of two free cells. */
void ow_canvas_commit(ow_canvas *canvas, uint8_t tile);
