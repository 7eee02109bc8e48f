package org.hcasim.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerTest {
  private final Scheduler scheduler = new Scheduler();
  private final List<Long> expiries = new ArrayList<>();
  private final Timer timer = new Timer(scheduler, () -> expiries.add(scheduler.nowPs()));

  @Test
  void aThousandRestartsCostTwoEvents() {
    for (long deadlinePs = 1; deadlinePs <= 1000; deadlinePs++) {
      timer.startAt(deadlinePs);
    }
    scheduler.run();
    assertThat(expiries).containsExactly(1000L);
    assertThat(scheduler.firedEvents()).isEqualTo(2);
  }

  @Test
  void anObservingOneExpiresOnlyWhileOtherEventsAreLeft() {
    Timer observing = Timer.observing(scheduler, () -> expiries.add(scheduler.nowPs()));
    observing.startAt(30);
    scheduler.schedule(unused -> observing.startAt(90), 0, 50);
    scheduler.run();
    assertThat(expiries).containsExactly(30L);
    assertThat(scheduler.nowPs()).isEqualTo(50);
    assertThat(scheduler.hasWork()).isFalse();
  }

  @Test
  void movedEarlierItExpiresOnce() {
    timer.startAt(900);
    timer.startAt(300);
    scheduler.schedule(unused -> {}, 0, 2000);
    scheduler.run();
    assertThat(expiries).containsExactly(300L);
  }

  @Test
  void stoppedItNeitherExpiresNorMovesTheClock() {
    timer.startAt(Time.S);
    scheduler.schedule(unused -> timer.stop(), 0, 50);
    scheduler.run();
    assertThat(expiries).isEmpty();
    assertThat(scheduler.nowPs()).isEqualTo(50);
    assertThat(scheduler.hasWork()).isFalse();
  }
}
