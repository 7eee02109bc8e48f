package org.hcasim.hca.family.bnxtre.driver;

import static org.hcasim.hca.driver.Refusals.checkRange;

import java.util.EnumSet;
import org.hcasim.core.Pool;
import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.family.bnxtre.layout.BnxtCommands;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.PageList;
import org.hcasim.hca.family.bnxtre.layout.SendRingLayout;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.jspecify.annotations.Nullable;

/** The user or the kernel driver: checks what is asked for against the adapter's limits. */
public final class BnxtDriver implements Driver {
  /** A UD WQE holds only the id under which the adapter stores the address. */
  record Address(int id, AddressAttributes attributes) implements AddressHandle {}

  private final BnxtContext context;
  private final BnxtOptions options;
  private final QpHandles handles = new QpHandles();

  public BnxtDriver(
      BnxtOptions options, DriverKind kind, Platform platform, BnxtCommands commands) {
    boolean kernel = kind == DriverKind.KERNEL;
    DoorbellPages doorbells = new DoorbellPages(platform, options.push() && !kernel);
    this.context =
        new BnxtContext(
            options,
            kernel,
            platform,
            commands,
            doorbells,
            new FastRegistrationKeys(platform),
            new Pool<>(BnxtSendQueue.Posted::new));
    this.options = options;
  }

  @Override
  public CompletionQueue createCq(int entries) {
    checkRange("cq.entries", entries, 1, options.maxCqe());
    int cqn = checkedNumber("CQ", context.platform().firmware().newCqNumber());
    return new BnxtCq(context, handles, cqn, entries);
  }

  @Override
  public BaseSharedReceiveQueue createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq) {
    if (xrcCq != null) {
      throw Refusals.invalid("bnxt_re has no XRC; its QP types are rc and ud");
    }
    checkRange("an SRQ's depth (max_wr)", maxWr, 1, options.maxQpWr());
    checkRange("an SRQ's max_sge", maxSge, 0, Math.min(options.maxSge(), BnxtWqe.STATIC_SGES));
    int srqn = checkedNumber("SRQ", context.platform().firmware().newSrqNumber());
    return new BnxtSrq(context, srqn, maxWr, maxSge);
  }

  @Override
  public BaseQueuePair createQp(QpInit init) {
    if (init.type != QpType.RC && init.type != QpType.UD) {
      boolean xrc = init.type == QpType.XRC_SEND || init.type == QpType.XRC_RECV;
      throw Refusals.invalid(
          "bnxt_re has no " + (xrc ? "XRC" : init.type.name()) + "; its QP types are rc and ud");
    }
    if (init.maxTsoHeaderBytes > 0 || init.signatureOffload) {
      throw Refusals.invalid(
          "bnxt_re has no " + (init.signatureOffload ? "signature offload" : "TSO on a QP"));
    }
    QpCaps caps = init.caps;
    checkRange("max_send_wr", caps.maxSendWr(), 0, options.maxQpWr());
    checkRange("max_recv_wr", caps.maxRecvWr(), 0, options.maxQpWr());
    checkRange("max_send_sge", caps.maxSendSge(), 0, options.maxSge());
    checkRange("max_recv_sge", caps.maxRecvSge(), 0, options.maxSge());
    int maxInlineBytes = options.maxSge() * BnxtWqe.SLOT_BYTES;
    checkRange("max_inline_data", caps.maxInlineData(), 0, maxInlineBytes);
    SendRingLayout ring = SendRingLayout.of(options, caps);
    if (ring.variable() && ring.slots() > SendRingLayout.MAX_VARIABLE_SLOTS) {
      throw Refusals.invalid(
          "max_send_wr "
              + caps.maxSendWr()
              + " needs "
              + ring.slots()
              + " slots, and a send ring has at most "
              + SendRingLayout.MAX_VARIABLE_SLOTS
              + "; with this max_send_sge and max_inline_data, "
              + deepestVariableQueue(caps)
              + " would fit");
    }
    int qpn = checkedNumber("QP", context.platform().firmware().newQpNumber());
    BnxtQp qp = new BnxtQp(context, qpn, handles, init, ring);
    handles.add(qp);
    return qp;
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    int id = context.platform().firmware().createAddress(attributes);
    return new Address(checkedNumber("address handle", id), attributes);
  }

  @Override
  public void destroyAddressHandle(AddressHandle handle) {
    context.platform().firmware().destroyAddress(((Address) handle).id());
  }

  @Override
  public QueueLimits limits() {
    return new QueueLimits(
        options.maxQpWr(),
        options.maxSge(),
        options.maxCqe(),
        options.maxQpWr(),
        Math.min(options.maxSge(), BnxtWqe.STATIC_SGES),
        EnumSet.of(QpType.RC, QpType.UD));
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    if (kind != KeyKind.FAST_REGISTER || !context.kernel()) {
      throw Refusals.unsupported(
          kind == KeyKind.FAST_REGISTER
              ? "bnxt_re's user driver has no fast registration; set driver to kernel"
              : "bnxt_re has no memory windows or signature keys");
    }
    checkRange("a fast registration's page count", maxEntries, 1, PageList.TABLE_ENTRIES);
    return context.fastKeys().allocate(maxEntries);
  }

  @Override
  public boolean supports(Opcode opcode) {
    return context.supports(opcode);
  }

  private int deepestVariableQueue(QpCaps caps) {
    for (int depth = caps.maxSendWr(); ; depth--) {
      QpCaps fewer = new QpCaps(depth, 0, caps.maxSendSge(), 0, caps.maxInlineData());
      if (SendRingLayout.of(options, fewer).slots() <= SendRingLayout.MAX_VARIABLE_SLOTS) {
        return depth;
      }
    }
  }

  private static int checkedNumber(String what, int number) {
    if (number > BnxtWqe.ID_MASK) {
      throw Refusals.invalid(
          what + " number " + number + " does not fit in the 20 bits that bnxt_re has");
    }
    return number;
  }
}
