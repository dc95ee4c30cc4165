/* Plan: moving a group of units so that none overlap, in walks that clients can replay. */
#ifndef OCTWAY_PLAN_H
#define OCTWAY_PLAN_H

#include <octway/search.h>
#include <octway/walk.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OW_MAX_PLAN_UNITS 65536   /* members, and again others */
#define OW_MAX_PLAN_STEPS 4194304 /* that all their old walks have yet to take */

/* One unit's walks, as ow_timeline_walks gives them. There is at least one, and none has legs or a
 * lead. A unit that stands has one with no moves. */
typedef struct ow_walks {
    const ow_walk *items;
    size_t count;
} ow_walks;

typedef struct ow_member {
    ow_walks timeline; /* what it is doing now. It finishes the step that it is on, at `speed` */
    /* Members whose goal is shared or taken end on the free cells nearest to it by path. One that
     * is blocked or cut off is first replaced as by ow_find.nearest. */
    ow_cell goal;
    uint32_t speed; /* as in ow_walk. Not 0 */
    uint32_t group; /* lower groups get the way first, where the planner has to choose */
} ow_member;

/* At every instant from `time` on, |dx| + |dy| from a member to any other unit is at least 0.999 of
 * a cell, provided that their old walks would have kept that gap for ever. */
typedef struct ow_plan {
    ow_world world; /* its occupied cells are units that never move */
    ow_agent agent; /* of every member. It has size 1, and moves four or eight ways on squares */
    uint64_t time;  /* the game's clock. Nothing before it changes */
    const ow_member *members;
    size_t member_count;
    const ow_walks *others; /* units that keep to their walks, and then stand for ever */
    size_t other_count;
    uint64_t max_nodes; /* running out gives OW_SHORT and OW_KEPT, never an overlap. 0: no limit */
} ow_plan;

typedef enum ow_ending {
    OW_ARRIVED = 1,
    OW_NEAR,  /* on the cell that it was given in place of its goal */
    OW_SHORT, /* safely at rest short of that. There may be a way: ask again */
    OW_KEPT,  /* it carries on with its old walks, and the rest make way */
} ow_ending;

typedef struct ow_course {
    ow_ending ending;
    /* None if OW_KEPT. Otherwise a walk for each stretch between waits, to give to ow_timeline_add.
     * The first starts at `time`. They borrow from the search, until its next query. */
    ow_walks timeline;
} ow_course;

/* Fills in a course for each member. */
OW_API ow_status ow_search_plan(ow_search *search, const ow_plan *plan, const ow_budget *budget,
                                ow_course *courses, ow_error *error);

/* Such as "arrived". */
OW_API const char *ow_ending_name(ow_ending ending);

#ifdef __cplusplus
}
#endif

#endif
