package org.hcasim.exec.ibverbs;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.Map;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.XrcDomain;

/**
 * XRC domains and their target QPs. The processes of a host share both, and each lasts until the
 * last of them lets go.
 */
final class XrcCalls {
  /** One process's hold on a domain. */
  record Xrcd(OpenDevice device, XrcDomain domain, String name, Runnable release)
      implements VerbsObject {
    @Override
    public void destroy() {
      domain.close();
      release.run();
    }
  }

  private record DomainName(Adapter adapter, String name) {}

  private record TargetName(DomainName domain, int qpn) {}

  /** A target QP, with the domain and the CQ that the model needs for it. */
  private record Target(QueuePair qp, XrcDomain domain, CompletionQueue cq) {}

  private final Multiset<DomainName> domainHolds = HashMultiset.create();
  private final Multiset<TargetName> targetHolds = HashMultiset.create();
  private final Map<TargetName, Target> targets = new HashMap<>();
  private int unnamedDomains;

  void define(VerbsCalls calls) {
    calls.defineExplained("ibv_open_xrcd", this::openDomain);
    calls.defineExplained("ibv_create_xrc_target", this::createTarget);
    calls.defineExplained("ibv_open_qp", this::openTarget);
  }

  private long openDomain(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    String file = call.getText();
    boolean creates = call.get32() != 0;
    boolean exclusive = call.get32() != 0;
    DomainName name =
        new DomainName(
            device.listed.adapter(), file.isEmpty() ? "unnamed " + unnamedDomains++ : file);
    if (!creates && !domainHolds.contains(name)) {
      return -Errnos.EAGAIN;
    }
    if (exclusive && domainHolds.contains(name)) {
      throw Refusals.invalid("O_EXCL is set, and the file already has an XRC domain");
    }
    XrcDomain domain = device.context.openXrcDomain(name.name());
    domainHolds.add(name);
    return process.add(new Xrcd(device, domain, name.name(), () -> domainHolds.remove(name)));
  }

  private long createTarget(Call call, VerbsProcess process) {
    Xrcd xrcd = process.get(call.get32(), Xrcd.class);
    long pointer = call.get64();
    Context context = xrcd.device().context;
    CompletionQueue cq = context.createCq(1);
    QpInit init = new QpInit(QpType.XRC_RECV, new QpCaps(0, 0, 0, 0, 0), cq, cq);
    XrcDomain domain = context.openXrcDomain(xrcd.name());
    init.xrcDomain = domain;
    init.portIndex = xrcd.device().listed.portIndex();
    QueuePair qp = context.createQp(init);
    targets.put(nameOf(xrcd, qp.number()), new Target(qp, domain, cq));
    call.put32(qp.number());
    return hold(process, xrcd, qp.number(), pointer);
  }

  private long openTarget(Call call, VerbsProcess process) {
    Xrcd xrcd = process.get(call.get32(), Xrcd.class);
    long pointer = call.get64();
    return hold(process, xrcd, call.get32(), pointer);
  }

  private long hold(VerbsProcess process, Xrcd xrcd, int qpn, long pointer) {
    TargetName name = nameOf(xrcd, qpn);
    Target target = targets.get(name);
    if (target == null) {
      throw Refusals.invalid("the XRC domain has no QP " + qpn);
    }
    targetHolds.add(name);
    xrcd.device().qps.putIfAbsent(qpn, pointer);
    return process.add(
        new VerbsObject.Pair(xrcd.device(), target.qp(), pointer, () -> release(name, target)));
  }

  private void release(TargetName name, Target target) {
    targetHolds.remove(name);
    if (!targetHolds.contains(name)) {
      targets.remove(name);
      target.qp().destroy();
      target.cq().destroy();
      target.domain().close();
    }
  }

  private static TargetName nameOf(Xrcd xrcd, int qpn) {
    return new TargetName(new DomainName(xrcd.device().listed.adapter(), xrcd.name()), qpn);
  }
}
