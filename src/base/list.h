/* An intrusive, circular, doubly linked list. The links lie inside the items, so adding and
 * removing never allocate. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

/* Both the head of a list and an item's place in one. */
typedef struct ow_list {
    struct ow_list *previous, *next;
} ow_list;

/* The item that holds a link as its `member`. */
#define OW_ITEM(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

/* Declares a local variable that is an empty list. */
#define OW_LIST(name) ow_list name = {&(name), &(name)}

/* The body may remove the link that it is given. */
#define OW_LIST_EACH(link, list)                                                    \
    for (ow_list *link = (list)->next, *link##_next = link->next; (link) != (list); \
         (link) = link##_next, link##_next = (link)->next)

static inline void ow_list_init(ow_list *link)
{
    link->previous = link->next = link;
}

/* Whether a list is empty, or an item is in no list. */
static inline bool ow_list_is_alone(const ow_list *link)
{
    return link->next == link;
}

static inline void ow_list_remove(ow_list *link)
{
    assert(link->previous->next == link && link->next->previous == link);
    link->previous->next = link->next;
    link->next->previous = link->previous;
    ow_list_init(link);
}

static inline void ow_list_append(ow_list *list, ow_list *link)
{
    link->previous = list->previous;
    link->next = list;
    list->previous->next = link;
    list->previous = link;
}

/* Removes the first link. NULL if there is none. */
static inline ow_list *ow_list_shift(ow_list *list)
{
    ow_list *first = list->next;
    if (first == list)
        return NULL;
    list->next = first->next;
    first->next->previous = list;
    ow_list_init(first);
    return first;
}

/* Moves all of `from` to the end of `list`. */
static inline void ow_list_take_all(ow_list *list, ow_list *from)
{
    if (ow_list_is_alone(from))
        return;
    from->next->previous = list->previous;
    list->previous->next = from->next;
    from->previous->next = list;
    list->previous = from->previous;
    ow_list_init(from);
}
