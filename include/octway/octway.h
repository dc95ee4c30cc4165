/* All of liboctway. */
#ifndef OCTWAY_OCTWAY_H
#define OCTWAY_OCTWAY_H

#include <octway/clock.h>
#include <octway/description.h>
#include <octway/geometry.h>
#include <octway/index.h>
#include <octway/load.h>
#include <octway/map.h>
#include <octway/path.h>
#include <octway/plan.h>
#include <octway/replan.h>
#include <octway/search.h>
#include <octway/status.h>
#include <octway/timeline.h>
#include <octway/travel.h>
#include <octway/version.h>
#include <octway/walk.h>

#endif
