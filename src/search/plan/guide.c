#include "search/plan/guide.h"

enum {
    /* A path from beside the known cells soon joins them, or soon ceases to be followed. */
    MOST_POSTED = 48,
    FIRST_ALLOWANCE = 1000,
    ALLOWANCE_PER_CELL = 16,
};

OW_INLINE ow_signpost *post_of(const ow_guide *guide, const ow_guide_tier *tier, uint32_t site)
{
    ow_site *at = ow_site_at(guide->p, site);
    return tier == &guide->own ? &at->own : &at->shared;
}

static ow_signpost signpost(const ow_guide_tier *tier, double rest, unsigned way)
{
    return (ow_signpost){(float)rest, tier->stamp & 0xfffffff, way & 0xf};
}

static double step_cost(const ow_planning *p, ow_pos from, unsigned direction)
{
    return (double)ow_step_cost(&p->search->space, from, direction) /
           ow_plain_step_cost(&p->search->rules);
}

static void post_along(ow_guide *guide, const ow_guide_tier *tier, const ow_route *route,
                       uint32_t most)
{
    ow_planning *p = guide->p;
    ow_pos pos = ow_pos_of(route->path.start);
    double rest = route->cost;
    for (size_t i = 0; i < route->path.move_count; i++) {
        unsigned way = ow_move_direction(route->path.moves[i]);
        for (uint32_t left = ow_move_count(route->path.moves[i]); left--;) {
            uint32_t site = ow_cell_site(p->table, pos);
            ow_signpost *post = post_of(guide, tier, site);
            if (post->stamp == tier->stamp || !most--)
                return;
            ow_work_add_overhead(p->work, most % 4 == 0);
            ow_fetch_stays(p->table, site);
            *post = signpost(tier, OW_MAX(rest, 0), way);
            rest -= step_cost(p, pos, way);
            pos = ow_pos_advance(pos, way, 1);
        }
    }
}

static ow_route find(ow_guide *guide, const ow_guide_tier *tier, ow_pos from, uint64_t most_nodes,
                     bool nearest)
{
    ow_cell start = ow_cell_of(from), goal = ow_cell_of(tier->goal);
    ow_route route = {OW_NODE_LIMIT};
    ow_find asked = {.starts = &start, 1, &(ow_goal){goal.x, goal.y}, 1, nearest};
    return ow_planning_find(guide->p, asked, most_nodes, &route) ? route
                                                                 : (ow_route){OW_NODE_LIMIT};
}

/* By way of the best neighbour that has a signpost. */
static ow_signpost estimate(ow_guide *guide, const ow_guide_tier *tier, uint32_t site,
                            ow_signpost behind)
{
    ow_planning *p = guide->p;
    ow_pos pos = ow_site_at(p, site)->pos;
    ow_signpost best = signpost(tier, INFINITY, behind.way);
    OW_EACH_BIT (way, ow_site_steps(p, ow_site_at(p, site))) {
        uint32_t next = ow_cell_site(p->table, ow_pos_advance(pos, (unsigned)way, 1));
        ow_signpost post = *post_of(guide, tier, next);
        double rest = post.rest + step_cost(p, pos, (unsigned)way);
        if (post.stamp == tier->stamp && rest < best.rest)
            best = signpost(tier, rest, (unsigned)way);
    }
    ow_work_add_overhead(p->work, 2);
    return isfinite(best.rest) ? best : signpost(tier, behind.rest + 1, behind.way);
}

OW_NOINLINE static void make_signpost(ow_guide *guide, ow_guide_tier *tier, uint32_t site,
                                      ow_signpost behind)
{
    ow_route route = {OW_NODE_LIMIT};
    tier->allowance += ALLOWANCE_PER_CELL;
    if (tier->allowance > 0) {
        uint64_t done_before = guide->p->work->done;
        route = find(guide, tier, ow_site_at(guide->p, site)->pos, OW_NO_LIMIT, false);
        tier->allowance -= (int64_t)(guide->p->work->done - done_before);
    }
    if (route.outcome == OW_FOUND) {
        post_along(guide, tier, &route, MOST_POSTED);
        return;
    }
    ow_signpost made = route.outcome == OW_NODE_LIMIT ? estimate(guide, tier, site, behind)
                                                      : signpost(tier, INFINITY, 0);
    *post_of(guide, tier, site) = made;
}

OW_INLINE ow_signpost read_tier(ow_guide *guide, ow_guide_tier *tier, uint32_t site,
                                ow_signpost behind)
{
    if (post_of(guide, tier, site)->stamp != tier->stamp)
        make_signpost(guide, tier, site, behind);
    return *post_of(guide, tier, site);
}

/* With the radius added, the shared distance is never less than the member's own. So its search is
 * drawn across the line between them. */
ow_signpost ow_guide_ask(ow_guide *guide, uint32_t site, ow_signpost behind)
{
    if (guide->radius > 0 && ow_site_at(guide->p, site)->own.stamp != guide->own.stamp) {
        ow_signpost post = read_tier(guide, &guide->shared, site, behind);
        if (post.rest > guide->radius && isfinite(post.rest)) {
            post.rest += guide->radius;
            return post;
        }
    }
    return read_tier(guide, &guide->own, site, behind);
}

static void aim(ow_guide *guide, ow_guide_tier *tier, ow_pos goal)
{
    *tier = (ow_guide_tier){goal, ++guide->p->stamp, FIRST_ALLOWANCE};
    *post_of(guide, tier, ow_cell_site(guide->p->table, goal)) = signpost(tier, 0, 0);
}

/* Posts the whole way from a start. False if there is none. */
static bool post_from(ow_guide *guide, ow_guide_tier *tier, ow_pos start)
{
    if (post_of(guide, tier, ow_cell_site(guide->p->table, start))->stamp == tier->stamp)
        return true;
    bool is_own = tier == &guide->own;
    ow_route route = find(guide, tier, start, OW_NO_LIMIT, is_own);
    if (route.has_path && route.outcome != OW_FOUND)
        aim(guide, tier, ow_pos_of(route.path.goal));
    if (route.has_path)
        post_along(guide, tier, &route, UINT32_MAX);
    return route.has_path;
}

ow_signpost ow_guide_begin(ow_guide *guide, const ow_mover *mover)
{
    ow_planning *p = guide->p;
    const ow_mover *leader = &p->movers[mover->leader];
    if (leader->radius > 0 && (!guide->shared.stamp || guide->leader != mover->leader)) {
        aim(guide, &guide->shared, leader->goal);
        guide->leader = mover->leader;
    }
    aim(guide, &guide->own, mover->goal);
    uint32_t join = ow_cell_site(p->table, mover->join);
    bool is_far = leader->radius > 0 && post_from(guide, &guide->shared, mover->join) &&
                  isfinite(ow_site_at(p, join)->shared.rest) &&
                  ow_site_at(p, join)->shared.rest > leader->radius;
    guide->radius = is_far ? leader->radius : 0;
    if (!is_far && !post_from(guide, &guide->own, mover->join))
        aim(guide, &guide->own, mover->join);
    return ow_guide_ask(guide, join, (ow_signpost){0});
}
