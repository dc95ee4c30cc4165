/* One thread's scratch: the parts that every query is put together from. */
#ifndef OW_SEARCH_SEARCH_H
#define OW_SEARCH_SEARCH_H

#include "search/jps.h"
#include "search/wave.h"

struct ow_search {
    ow_meter meter;
    ow_rules rules;
    ow_view view;
    ow_goals goals;
    ow_trail trail;
    ow_wave wave;
    ow_jps jps;
};

/* Starts a call: sets the meter going, checks the agent, and opens the view. */
ow_status ow_search_open(ow_search *search, const ow_world *world, const ow_agent *agent,
                         const ow_budget *budget, ow_error *error);

#endif
