package org.hcasim.lab.perftest;

import org.hcasim.core.Time;

/**
 * What one sender achieved.
 *
 * @param peakPerSecond messages a second, or 0 if the peak was not measured
 */
public record Flow(long messages, double elapsedPs, double peakPerSecond, double secondPortShare) {
  double perSecond() {
    return messages / elapsedPs * Time.S;
  }
}
