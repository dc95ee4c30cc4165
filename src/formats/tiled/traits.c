/* Reading the properties that mark a tile or object as blocking. docs/maps.md lists them. */
#include "formats/tiled/traits.h"

#include "base/ascii.h"
#include "base/number.h"
#include "formats/wall_names.h"

#include <string.h>
#include <strings.h>

ow_traits ow_traits_of(const ow_object *object, const ow_tiled_tile *tile)
{
    if (!object)
        return (ow_traits){"", tile->class_name, {tile->properties, tile->defaults}};
    bool has_class = *object->class_name;
    return (ow_traits){
        object->name,
        has_class ? object->class_name : tile->class_name,
        {object->properties, tile->properties, has_class ? object->defaults : tile->defaults}};
}

static bool is_overridden(const ow_traits *traits, size_t level, const char *name)
{
    while (level && !ow_property_value(traits->levels[level - 1], name))
        level--;
    return level;
}

const ow_property *ow_traits_next(const ow_traits *traits, size_t *at)
{
    for (size_t level = 0, first = 0; level < OW_TRAIT_LEVELS;
         first += traits->levels[level++].count) {
        while (*at - first < traits->levels[level].count) {
            const ow_property *property = &traits->levels[level].items[(*at)++ - first];
            if (!is_overridden(traits, level, property->name))
                return property;
        }
    }
    return NULL;
}

bool ow_traits_list(const ow_traits *traits, ow_property_list *room, ow_properties *properties)
{
    size_t at = 0;
    room->count = 0;
    for (const ow_property *property; (property = ow_traits_next(traits, &at));) {
        if (!OW_PUSH(room, *property))
            return false;
    }
    *properties = (ow_properties){room->items, room->count};
    return true;
}

static const char *member_name(const ow_property *property)
{
    const char *dot = strrchr(property->name, '.');
    return dot ? dot + 1 : property->name;
}

bool ow_property_is(const ow_property *property, const char *wanted)
{
    return ow_same_name(property->name, wanted) || ow_same_name(member_name(property), wanted);
}

const char *ow_traits_value(const ow_traits *traits, const char *property)
{
    size_t at = 0;
    const ow_property *found = NULL;
    while ((found = ow_traits_next(traits, &at)) && !ow_property_is(found, property))
        continue;
    return found ? found->value : NULL;
}

bool ow_traits_are_called(const ow_traits *traits, const char *name)
{
    return *name && (ow_same_name(traits->class_name, name) || ow_same_name(traits->name, name));
}

int ow_truth_of(const char *value)
{
    double number = 0;
    if (ow_parse_number(value, &number))
        return number != 0;
    if (!*value || ow_same_name(value, "true") || ow_same_name(value, "yes"))
        return 1;
    return ow_same_name(value, "false") || ow_same_name(value, "no") ? 0 : -1;
}

ow_claim ow_claim_of(const ow_property *property)
{
    static const char blocking[] =
        " collide collides collision collidable collider gecollide solid "
        "issolid blocked isblocked blocking obstacle unwalkable "
        "impassable ";
    static const char walkable[] = " walkable iswalkable passable ispassable ";
    const char *name = member_name(property), *value = property->value;
    int truth = ow_truth_of(value);
    bool is_flag_set = !*value || ow_same_name(value, "true");
    if (!strcmp(name, "c"))
        return is_flag_set ? OW_SAYS_BLOCKED : OW_SAYS_NOTHING;
    bool blocks_if_true = ow_is_joined_one_of(name, blocking);
    if (blocks_if_true || ow_is_joined_one_of(name, walkable)) {
        if (truth < 0)
            return OW_MAY_SAY_BLOCKED;
        return truth == blocks_if_true ? OW_SAYS_BLOCKED : OW_SAYS_FREE;
    }
    if (ow_is_joined_one_of(name, " sensor issensor trigger istrigger "))
        return ow_same_name(value, "true") ? OW_SAYS_SENSOR : OW_SAYS_NOTHING;
    if (ow_is_joined_one_of(name, " enterfrom exitfrom ") ||
        (ow_suggests_wall(name) && ow_has_direction_word(name)))
        return truth ? OW_SAYS_ONE_WAY : OW_SAYS_NOTHING;
    if (ow_is_joined_one_of(name, " canwalk canpass traversable navigable "))
        return truth ? OW_SAYS_NOTHING : OW_MAY_SAY_BLOCKED;
    bool is_kind = ow_is_joined_one_of(name, " type kind class ");
    if (truth && ow_is_passage_name(is_kind ? value : name))
        return OW_MAY_SAY_PASSAGE;
    bool may_block =
        truth < 0 ? ow_is_wall_name(value) || ow_is_collision_word(value)
                  : (is_flag_set || !strcmp(value, "1")) && ow_may_name_walls(property->name);
    return may_block ? OW_MAY_SAY_BLOCKED : OW_SAYS_NOTHING;
}

int ow_closed_side_of(const ow_property *property)
{
    static const char prefix[] = "ge_collide_";
    const char *name = member_name(property);
    if (strncasecmp(name, prefix, strlen(prefix)) != 0 || ow_truth_of(property->value) != 1)
        return -1;
    return ow_find_choice("right|down-right|down|down-left|left|up-left|up|up-right",
                          name + strlen(prefix));
}
