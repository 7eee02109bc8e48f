package org.hcasim.hca.inspect.script;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueKind;

/**
 * What one step of a script did.
 *
 * @param title the step in a few words, such as {@code post 2 to send}
 * @param json its item of the result's {@code posts}
 * @param wqes the first few WQEs that the adapter fetched after it
 * @param wqeCount the number of WQEs that it fetched
 */
public record StepResult(
    String title, ObjectNode json, List<MmioStore> stores, List<Wqe> wqes, int wqeCount) {
  /** A WQE at {@code offset} in its ring, with its bytes after the step. */
  public record Wqe(QueueKind queue, long offset, Annotation annotation) {}
}
