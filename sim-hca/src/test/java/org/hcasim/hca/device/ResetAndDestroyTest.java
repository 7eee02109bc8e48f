package org.hcasim.hca.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.core.Time;
import org.hcasim.hca.device.ScriptedHosts.Stack;
import org.hcasim.hca.device.key.NumberPool;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Resetting or destroying an object leaves nothing behind, and does not hurry any other. */
class ResetAndDestroyTest {
  private static final QpAttributes NONE = new QpAttributes();

  private static SendRequest write(ScriptedHosts pair, long wrId) {
    SendRequest request = pair.request(Opcode.RDMA_WRITE, 0, 8);
    request.wrId = wrId;
    return request;
  }

  /**
   * The time from the post of a read to its completion, while {@code meanwhile} runs every 10 ns.
   */
  private static long readLatencyPs(Stack stack, Consumer<QueuePair> meanwhile) {
    ScriptedHosts pair = new ScriptedHosts(stack).connect(QpType.RC);
    QueuePair idle = pair.a.context.createQp(pair.a.init(QpType.RC));
    pair.a.post(pair.request(Opcode.RDMA_READ, 0, 256));
    while (pair.a.poll().isEmpty()) {
      meanwhile.accept(idle);
      pair.scheduler.runUntil(pair.scheduler.nowPs() + 10 * Time.NS);
    }
    return pair.scheduler.nowPs();
  }

  @ParameterizedTest
  @EnumSource
  void resettingAnIdleQpChangesNoOthersLatency(Stack stack) {
    assertThat(readLatencyPs(stack, idle -> idle.modify(QpState.RESET, NONE)))
        .isEqualTo(readLatencyPs(stack, idle -> {}));
  }

  @ParameterizedTest
  @EnumSource
  void aQpThatIsResetAtAnyMomentStartsAfresh(Stack stack) {
    for (long resetPs = 0; resetPs < 8 * Time.US; resetPs += 100 * Time.NS) {
      ScriptedHosts pair = new ScriptedHosts(stack).connect(QpType.RC);
      pair.a.post(write(pair, 1), write(pair, 2));
      pair.scheduler.runUntil(resetPs);
      pair.a.poll();
      pair.a.qp.modify(QpState.RESET, NONE);
      pair.b.qp.modify(QpState.RESET, NONE);
      pair.join(
              qp -> {
                qp.sendPsn = 1000;
                qp.receivePsn = 1000;
              })
          .a
          .post(write(pair, 3));
      pair.scheduler.run();

      assertThat(pair.a.poll())
          .as("reset at %d ps", resetPs)
          .extracting(each -> each.wrId)
          .containsExactly(3L);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLateCqeOfADestroyedQpFreesItsSrqSlotAndSparesItsNeighbours(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack);
    SharedReceiveQueue srq = pair.b.context.createSrq(3, 1);
    while (srq.postReceive(pair.b.receive(0, 100))) {}
    QpInit onSrq = pair.b.init(QpType.RC);
    onSrq.srq = srq;
    pair.connect(QpType.RC).b.qp.postReceive(pair.b.receive(777, 100));
    pair.run(pair.request(Opcode.SEND, 0, 100));
    pair.a.qp = pair.a.context.createQp(pair.a.init(QpType.RC));
    pair.b.qp = pair.b.context.createQp(onSrq);
    pair.join(qp -> {}).a.post(pair.request(Opcode.SEND, 0, 100));
    while (pair.b.counters().cqeWrites < 2) {
      pair.scheduler.runUntil(pair.scheduler.nowPs() + Time.NS);
    }
    pair.b.qp.destroy();
    pair.scheduler.run();

    assertThat(pair.b.poll()).extracting(each -> each.wrId).containsExactly(777L);
    assertThat(srq.postReceive(pair.b.receive(0, 100))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void qpsThatAreGoneLeaveTheContextCache(boolean destroyed) {
    ScriptedHosts pair = new ScriptedHosts("{'context_cache': 64}");
    for (int i = 0; i < 300; i++) {
      QueuePair qp = pair.a.context.createQp(pair.a.init(QpType.RC));
      qp.modify(QpState.INIT, NONE);
      if (destroyed) {
        qp.destroy();
      } else {
        qp.modify(QpState.RESET, NONE);
      }
    }
    List<QueuePair> used = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      used.add(pair.connect(QpType.RC).a.qp);
    }
    used.forEach(qp -> qp.postSend(write(pair, 0)));
    pair.scheduler.run();

    assertThat(pair.a.statuses()).hasSize(64).containsOnly(Status.SUCCESS);
    assertThat(pair.a.counters().contextCache.misses).isZero();
  }

  @Test
  void deregisteredRegionsLeaveTheKeyAndTranslationCaches() {
    ScriptedHosts pair =
        new ScriptedHosts("{'key_cache': 8, 'translation_cache': 64}").connect(QpType.RC);
    for (int i = 0; i < 400; i++) {
      MemoryRegion region = pair.a.context.register(pair.a.region.address(), 8, Access.ALL);
      SendRequest passing = write(pair, 0);
      passing.sges.clear().add(region.address(), 8, region.lkey());
      assertThat(pair.run(write(pair, 0), passing)).containsExactly(Status.SUCCESS, Status.SUCCESS);
      pair.a.context.deregister(region);
    }
    // Each region misses once, and the one that stays is never pushed out.
    assertThat(pair.a.counters().keyCache.misses).isEqualTo(401);
    assertThat(pair.a.counters().translationCache.misses).isEqualTo(401);
  }

  @ParameterizedTest
  @EnumSource
  void qpNumbersAreUsedAgainButNotAtOnce(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack);
    Set<Integer> numbers = new HashSet<>();
    QueuePair first = pair.a.context.createQp(pair.a.init(QpType.RC));
    first.destroy();
    for (int i = 0; i < 600; i++) {
      QueuePair qp = pair.a.context.createQp(pair.a.init(QpType.RC));
      qp.modify(QpState.INIT, NONE);
      numbers.add(qp.number());
      assertThatThrownBy(() -> first.modify(QpState.RESET, NONE)).hasMessageContaining("destroyed");
      qp.destroy();
    }
    assertThat(numbers).hasSize(NumberPool.RESTING + 1);
    assertThat(pair.connect(QpType.RC).run(write(pair, 0))).containsExactly(Status.SUCCESS);
  }

  @ParameterizedTest
  @EnumSource(names = {"MLX5", "TAVOR", "BNXT"})
  void aDeregisteredKeyStaysInvalidWhenItsPlaceIsUsedAgain(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack).connect(QpType.RC);
    Context context = pair.b.context;
    context.deregister(pair.b.region);
    for (int i = 0; i < NumberPool.RESTING; i++) {
      context.deregister(context.register(pair.b.region.address(), 8, Access.ALL));
    }
    SendRequest fresh = write(pair, 0);
    fresh.rkey = context.register(pair.b.region.address(), 8, Access.ALL).rkey();

    assertThatThrownBy(() -> context.deregister(pair.b.region))
        .isInstanceOf(RefusedException.class);
    assertThat(pair.run(fresh, write(pair, 0)))
        .containsExactly(Status.SUCCESS, Status.REM_ACCESS_ERR);
  }

  @Test
  void aNewQpTakesTheProcessingUnitThatADestroyedOneLeft() {
    ScriptedHosts pair = new ScriptedHosts("{'processing_units': 2}");
    QueuePair first = pair.a.context.createQp(pair.a.init(QpType.RC));
    int second = pair.a.context.createQp(pair.a.init(QpType.RC)).number();
    first.destroy();
    int third = pair.a.context.createQp(pair.a.init(QpType.RC)).number();

    assertThat(pair.a.adapter.view().qp(third).processingUnit())
        .isNotEqualTo(pair.a.adapter.view().qp(second).processingUnit());
  }

  @ParameterizedTest
  @EnumSource
  void destroyedQueuesGiveTheirMemoryBack(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack);
    long[] storedBytes = new long[40];
    for (int round = 0; round < storedBytes.length; round++) {
      CompletionQueue cq = pair.b.context.createCq(500);
      cq.resize(1000);
      SharedReceiveQueue srq = pair.b.context.createSrq(100, 1);
      srq.postReceive(pair.b.receive(0, 100));
      pair.connect(QpType.RC).a.post(write(pair, round));
      pair.scheduler.run();
      assertThat(pair.a.poll()).hasSize(1);
      pair.a.qp.destroy();
      pair.b.qp.destroy();
      srq.destroy();
      cq.destroy();
      storedBytes[round] = pair.a.host.memory().storedBytes() + pair.b.host.memory().storedBytes();
    }
    // The CQs that stay get an entry in each round.
    assertThat(storedBytes[39] - storedBytes[0]).isLessThanOrEqualTo(4096);
  }

  @Test
  void arbelUsesTheDoorbellRecordsOfDestroyedQueuesAgain() {
    Context context = new ScriptedHosts(Stack.ARBEL).a.context;
    for (int round = 0; round <= RecordType.PER_TABLE; round++) {
      context.createCq(1).destroy();
      context.createSrq(1, 1).destroy();
    }
    assertThat(context.createCq(1).grantedEntries()).isOne();
  }
}
