// Sifts items up and down the heap.
#include "figure/simplify/cost_queue.h"

#include <stdbool.h>

static bool comes_before(QueuedItem a, QueuedItem b) {
    return a.cost < b.cost || (a.cost == b.cost && a.item < b.item);
}

static void put(CostQueue *queue, int slot, QueuedItem queued) {
    queue->heap[slot] = queued;
    queue->slots[queued.item] = slot;
}

CostQueue queue_new(Arena *arena, int item_count) {
    return (CostQueue){NEW(arena, QueuedItem, item_count + 1), NEW(arena, int, item_count), 0};
}

void queue_offer(CostQueue *queue, int item, float cost) {
    QueuedItem offered = {cost, item};
    int slot = queue->slots[item];
    if (slot && !comes_before(offered, queue->heap[slot]))
        return;
    for (slot = slot ? slot : ++queue->count;
         slot > 1 && comes_before(offered, queue->heap[slot / 2]); slot /= 2)
        put(queue, slot, queue->heap[slot / 2]);
    put(queue, slot, offered);
}

QueuedItem queue_pop(CostQueue *queue) {
    QueuedItem first = queue->heap[1], last = queue->heap[queue->count--];
    int slot = 1;
    for (int child = 2; child <= queue->count; slot = child, child *= 2) {
        child += child < queue->count && comes_before(queue->heap[child + 1], queue->heap[child]);
        if (!comes_before(queue->heap[child], last))
            break;
        put(queue, slot, queue->heap[child]);
    }
    put(queue, slot, last);
    queue->slots[first.item] = 0;
    return first;
}
