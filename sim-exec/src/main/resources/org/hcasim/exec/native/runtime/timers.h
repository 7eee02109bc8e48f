/* A process's timers, in simulated time. Each call tells the simulator when the next is due. */
#ifndef HCASIM_TIMERS_H
#define HCASIM_TIMERS_H

#include "dispatch.h"

int64_t timers_next_ps(void);
void timers_fire_due(void);

/* A child of fork has none. */
void timers_clear(void);
void timers_forget_fds(long first, long last);

long timers_alarm(struct trap *trap);
long timers_itimer(struct trap *trap);
long timers_create(struct trap *trap);
long timers_create_fd(struct trap *trap);
long timers_set(struct trap *trap);
long timers_get(struct trap *trap);
long timers_overrun(struct trap *trap);
long timers_delete(struct trap *trap);

#endif
