/* Placing the landmarks of every cell (methods/cell_landmarks.h). */
#pragma once

#include "search/methods/cell_landmarks.h"
#include "search/world/space.h"

/* `space` is unedited, and has regions. Only the largest gets landmarks. False if memory ran out or
 * the work has stopped. Free `lanes` either way. Coarse ones take a quarter of the memory and half
 * the time, and need ground of one cost, no barriers, and rules that ignore corners. */
bool ow_cell_landmarks_build(ow_cell_landmarks *landmarks, ow_space *space, bool is_coarse);
