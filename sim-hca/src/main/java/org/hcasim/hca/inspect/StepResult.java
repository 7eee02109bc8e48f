package org.hcasim.hca.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * What one step of a script did.
 *
 * @param title the step in a few words, such as {@code post 2 to send}
 * @param json its item of the result's {@code posts}
 * @param wqes the first WQEs that the device found after it
 * @param wqeCount how many it found in all
 */
public record StepResult(
    String title, ObjectNode json, List<MmioStore> stores, List<Wqe> wqes, int wqeCount) {
  /** A WQE as it lay at {@code offset} in its ring after the step. */
  public record Wqe(Queue queue, long offset, Annotation annotation) {}
}
