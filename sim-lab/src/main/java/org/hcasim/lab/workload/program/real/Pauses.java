package org.hcasim.lab.workload.program.real;

import java.util.HashMap;
import java.util.Map;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;

/** Adds up the long stretches in which no adapter had a request of the workload to work on. */
final class Pauses {
  /** Several times what it takes to wake a thread and answer a message. */
  private static final long SHORTEST_PS = 50 * Time.US;

  /** The QPs that may be at work, each with the time that it had been idle at its last post. */
  private final Map<QpView, Long> idleAtPostPs = new HashMap<>();

  private long lastCallPs = Time.NEVER;
  private long totalPs;

  void posted(QpView qp, long nowPs) {
    advanceTo(nowPs);
    idleAtPostPs.put(qp, quietPs(qp));
  }

  /** Call it when a send request's completion is polled. */
  void advanceTo(long nowPs) {
    if (nowPs - lastCallPs >= SHORTEST_PS) {
      long pausePs = nowPs - lastCallPs;
      for (var each = idleAtPostPs.entrySet().iterator(); each.hasNext(); ) {
        Map.Entry<QpView, Long> qp = each.next();
        long quietSincePostPs = quietPs(qp.getKey()) - qp.getValue();
        pausePs = Math.min(pausePs, quietSincePostPs);
        if (quietSincePostPs >= SHORTEST_PS) {
          each.remove();
        }
      }
      totalPs += pausePs >= SHORTEST_PS ? pausePs : 0;
    }
    lastCallPs = nowPs;
  }

  long totalPs() {
    return totalPs;
  }

  private static long quietPs(QpView qp) {
    return qp.waitedPs(Wait.IDLE) + qp.waitedPs(Wait.NOT_READY);
  }
}
