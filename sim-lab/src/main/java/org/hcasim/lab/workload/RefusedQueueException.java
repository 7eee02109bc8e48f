package org.hcasim.lab.workload;

import org.hcasim.core.param.BadKeyException;

/** An adapter would not create a queue that a workload asks for. */
public final class RefusedQueueException extends BadKeyException {
  private static final long serialVersionUID = 1;

  RefusedQueueException(String path, String problem) {
    super(path, problem);
  }
}
