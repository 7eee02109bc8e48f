package org.hcasim.hca.family.mthca.udapl;

import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayDeque;
import java.util.Queue;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.family.mthca.driver.InfiniHostCq;
import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaCqeReader;
import org.hcasim.hca.family.mthca.driver.QpTable;
import org.hcasim.hca.family.mthca.layout.MthcaCommands;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.DatDispatcher;
import org.hcasim.hca.verbs.DatReturn;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/**
 * uDAPL's CQ. It matches a CQE to its request by searching a {@link WridList}, where Linux computes
 * a slot number.
 */
public final class UdaplCq extends InfiniHostCq implements DatDispatcher {
  private final QpTable<WridList> sendLists = new QpTable<>();
  private final QpTable<WridList> receiveLists = new QpTable<>();
  private final QpTable<UdaplSrq> srqs = new QpTable<>();
  private final Queue<WridList> closedLists = new ArrayDeque<>();
  private final WorkCompletion[] lone = WorkCompletion.array(1);
  private final long peekCostPs;

  UdaplCq(MthcaContext adapter, int entries, long peekCostPs) {
    super(adapter, entries);
    this.peekCostPs = peekCostPs;
    createOnAdapter(MthcaCommands.NO_RECORD);
  }

  @Override
  public DatDispatcher dat() {
    return this;
  }

  @Override
  public int peek() {
    int entries = waitingEntries();
    chargePeek(entries * peekCostPs, entries > 0);
    int completions = 0;
    for (int i = entries - 1; i >= 0; i--) {
      byte[] cqe = entry(consumerIndex() + i);
      completions += 1 + (MthcaCqe.isError(cqe) ? Bytes.getShort(cqe, MthcaCqe.DOORBELL_COUNT) : 0);
    }
    return completions;
  }

  @Override
  public DatReturn pollOne(WorkCompletion completion) {
    lone[0] = completion;
    return switch (poll(lone, 1)) {
      case 1 -> DatReturn.SUCCESS;
      case 0 -> DatReturn.QUEUE_EMPTY;
      default -> DatReturn.INTERNAL_ERROR;
    };
  }

  @Override
  public void notifyAfter(int completions) {
    users().checkAlive();
    Refusals.checkRange("the count to notify at", completions, 1, grantedEntries(), "this CQ");
    awaitEvents();
    ringTavor(MthcaDoorbell.TAVOR_ARM_COUNT, completions);
  }

  /** The number of lists of reset or destroyed QPs that have not been freed yet. */
  @VisibleForTesting
  public int closedLists() {
    return closedLists.size();
  }

  @Override
  protected Outcome complete(byte[] cqe, WorkCompletion completion) {
    MthcaCqeReader.read(cqe, completion);
    if (!isUnderstood(cqe, completion.status)) {
      completion.status = Status.LOC_QP_OP_ERR;
    }
    boolean send = MthcaCqe.isSend(cqe);
    WridList list = lists(send).get(completion.qpn);
    while (list != null && list.isSpent()) {
      list = list.successor;
    }
    UdaplSrq srq = send ? null : srqs.get(completion.qpn);
    if (srq != null) {
      return srq.retire(cqe, completion) ? Outcome.CONSUMED : Outcome.UNPLACED;
    }
    if (list == null) {
      return Outcome.UNPLACED;
    }
    Outcome outcome = retire(list, cqe, completion);
    if (outcome != Outcome.RECYCLED) {
      list.cqeConsumed();
    }
    return outcome;
  }

  @Override
  protected void handBack(long entryAddress) {
    memory.writeInt(entryAddress + MthcaCqe.OPCODE, MthcaCqe.OWNED_BY_ADAPTER);
  }

  @Override
  protected void foundEmpty() {
    for (WridList list = closedLists.poll(); list != null; list = closedLists.poll()) {
      lists(list.sends).put(list.qpn, list.successor);
    }
  }

  void enlist(WridList list) {
    WridList newest = lists(list.sends).get(list.qpn);
    if (newest == null) {
      lists(list.sends).put(list.qpn, list);
      return;
    }
    while (newest.successor != null) {
      newest = newest.successor;
    }
    newest.successor = list;
  }

  void useSrq(int qpn, @Nullable UdaplSrq srq) {
    srqs.put(qpn, srq);
  }

  /**
   * Closes the list of a QP that has been reset. The list stays in use for those of its CQEs now in
   * the CQ that belong to no older list.
   */
  void close(WridList list) {
    int waiting = 0;
    for (int i = waitingEntries() - 1; i >= 0; i--) {
      byte[] cqe = entry(consumerIndex() + i);
      waiting +=
          Bytes.getInt(cqe, MthcaCqe.QPN) == list.qpn && MthcaCqe.isSend(cqe) == list.sends ? 1 : 0;
    }
    for (WridList old = lists(list.sends).get(list.qpn); old != null; old = old.successor) {
      waiting -= old.cqesOwed();
    }
    list.close(waiting);
    closedLists.add(list);
  }

  void flushSrq(int qpn, UdaplSrq srq) {
    dropEntries(
        cqe -> {
          boolean taken = Bytes.getInt(cqe, MthcaCqe.QPN) == qpn && !MthcaCqe.hasSendBit(cqe);
          if (taken) {
            srq.retire(cqe, new WorkCompletion());
          }
          return taken;
        });
  }

  /** Drops the latest CQE, and frees the slot that it names if it is a receive from this SRQ. */
  void dropNewest(@Nullable UdaplSrq srq) {
    boolean[] newest = {true};
    dropEntries(
        cqe -> {
          boolean taken = newest[0];
          newest[0] = false;
          if (taken && srq != null && !MthcaCqe.hasSendBit(cqe)) {
            srq.retire(cqe, new WorkCompletion());
          }
          return taken;
        });
  }

  private Outcome retire(WridList list, byte[] cqe, WorkCompletion completion) {
    int slot = list.removeThrough(Bytes.getInt(cqe, MthcaCqe.WQE));
    if (slot == WridList.NOT_LISTED) {
      return Outcome.UNPLACED;
    }
    completion.wrId = list.wrId(slot);
    if (!MthcaCqe.isError(cqe)) {
      return Outcome.CONSUMED;
    }
    cqe[MthcaCqe.VENDOR_CODE] = 0;
    return recycle(cqe, list.oldestWqeWord(), /* nextIsRung= */ true);
  }

  private QpTable<WridList> lists(boolean send) {
    return send ? sendLists : receiveLists;
  }

  /** uDAPL rejects unknown opcodes and syndromes, and those of reliable datagrams. */
  private static boolean isUnderstood(byte[] cqe, Status status) {
    int opcode = Bytes.getByte(cqe, MthcaCqe.OPCODE);
    return switch (status) {
      case SUCCESS ->
          MthcaCqe.hasSendBit(cqe) ? MthcaWqe.opcode(opcode) != null : MthcaCqe.endsReceive(opcode);
      case GENERAL_ERR,
          LOC_EEC_OP_ERR,
          LOC_RDD_VIOL_ERR,
          REM_INV_RD_REQ_ERR,
          REM_ABORT_ERR,
          INV_EECN_ERR,
          INV_EEC_STATE_ERR ->
          false;
      default -> true;
    };
  }
}
