// A priority queue of numbered items, cheapest first, as a binary heap. An item is in it at most
// once, and equal costs go by number.
#ifndef LOPE_FIGURE_SIMPLIFY_COST_QUEUE_H
#define LOPE_FIGURE_SIMPLIFY_COST_QUEUE_H

#include "base/arena.h"

typedef struct QueuedItem {
    float cost;
    int item;
} QueuedItem;

typedef struct CostQueue {
    QueuedItem *heap; // from 1: the children of i are 2i and 2i + 1
    int *slots;       // for each item, where it is in the heap, or 0
    int count;
} CostQueue;

// For the items from 0 to `item_count` - 1.
CostQueue queue_new(Arena *arena, int item_count);
// Adds an item, or lowers its cost. A higher cost changes nothing.
void queue_offer(CostQueue *queue, int item, float cost);
// The queue must not be empty.
QueuedItem queue_pop(CostQueue *queue);

#endif
