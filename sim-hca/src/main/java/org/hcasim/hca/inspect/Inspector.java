package org.hcasim.hca.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a family implements to support {@code inspect} and {@code decode}. It has no state, and may
 * assume that the queues of a {@link Bench} were created by its own driver.
 */
public interface Inspector<O extends Record> {
  /** The objects of a script to which a family may add keys. */
  enum Part {
    SCRIPT,
    STEP,
    REQUEST,
    ADDRESS
  }

  Family<O> family();

  Annotator annotator();

  /**
   * Returns null if there is no such ring. For an SRQ or a QP, it is called only after that has
   * been created.
   */
  @Nullable RingLocation ring(Bench<O> bench, QueueKind queue);

  /** The byte offset in its ring of the WQE to which the family's reader gave this position. */
  long wqeOffset(Bench<O> bench, QueueKind queue, long position);

  /**
   * The queue's doorbell record after a call that posted this many requests; null if none is to be
   * shown.
   */
  default byte @Nullable [] doorbellRecord(Bench<O> bench, QueueKind queue, int posted) {
    return null;
  }

  /** The name of the page that a store went to, for a family that has several kinds. */
  default @Nullable String pageName(Bench<O> bench, MmioStore store) {
    return null;
  }

  /** The link layer of the bench's port, if the script names no profile. */
  default Layer layer() {
    return Layer.IB;
  }

  /** Keys that only this family reads, in the methods below. */
  default Set<String> keys(Part part) {
    return Set.of();
  }

  /**
   * The family's options for a script.
   *
   * @param device the script's {@code device} object, merged into the options of its adapter if it
   *     names one
   */
  default O options(Input device, Input script) {
    return Params.bind(family().optionsType(), device);
  }

  default Driver open(BenchSetup<O> setup, Platform platform, BenchDevice device, Input script) {
    return family().open(setup.options(), setup.driver(), platform);
  }

  /** Makes the handle for a request's {@code ah}. */
  default AddressHandle addressHandle(Bench<O> bench, AddressAttributes attributes, Input ah) {
    return bench.driver().createAddressHandle(attributes);
  }

  /**
   * Reads the family's own keys of {@code wr} into a request whose other fields are already set.
   */
  default void completeRequest(Bench<O> bench, SendRequest request, Input wr) {}

  /** Runs a step whose key is one of {@code keys(STEP)}, and adds its outcome to the result. */
  default void runStep(Bench<O> bench, String name, Input value, ObjectNode result) {}

  /** Adds the family's own fields to a script's result, after the last step. */
  default void finish(Bench<O> bench, Input script, ObjectNode result) {}
}
