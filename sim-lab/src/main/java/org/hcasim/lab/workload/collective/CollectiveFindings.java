package org.hcasim.lab.workload.collective;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.verdict.wording.ExchangeFindings;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;

/** What a collective's numbers do not say. {@code path} is the workload's. */
public record CollectiveFindings(String path, Chunking chunking, int qps, Layer layer) {
  private static final double NOTABLE_SHARE = 0.05;

  /** {@code costsShare} is the most of the run that launches and steps can account for. */
  public List<Finding> list(double costsShare) {
    CollectiveSpec spec = chunking.job().spec();
    CollectiveSpec usual = Params.bind(CollectiveSpec.class, "{}");
    List<Finding> findings = new ArrayList<>();
    if (spec.bufferBytes() != usual.bufferBytes()
        && (chunking.algorithm() == null || chunking.protocol() != WireProtocol.SIMPLE)) {
      findings.add(
          noEffect(
              "buffer_size", "only a ring or tree under the protocol simple uses that buffer"));
    }
    if (spec.splitData() && qps == 1) {
      findings.add(noEffect("split_data", "a connection has one QP; see qps"));
    }
    if (spec.arThresholdBytes() != usual.arThresholdBytes()
        && !spec.assumesAdaptiveRouting(layer)) {
      findings.add(noEffect("ar_threshold", "collective.adaptive_routing is off"));
    }
    if (!spec.pxn() && !spec.op().isPointToPoint()) {
      findings.add(noEffect("pxn", "rings and trees stay on their rails anyway"));
    }
    if (costsShare > NOTABLE_SHARE) {
      findings.add(ExchangeFindings.fittedCosts(path, costsShare));
    }
    return findings;
  }

  private Finding noEffect(String key, String reason) {
    return ExchangeFindings.idleCollectiveKey(path, key, reason);
  }
}
