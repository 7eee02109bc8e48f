package org.hcasim.hca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.core.param.Params.bind;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.partition.Partitioning;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.AdapterModel;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** Two hosts with one adapter and one registered buffer each, which a test drives through verbs. */
public class TwoHosts {
  /** One host's adapter and queues. JSON is written with single quotes. */
  public static final class Setup {
    private final String family;
    private final DriverKind driver;
    public String familyOptions = "{}";
    public String adapter = "{}";
    public String pcie = "{'gen': 3, 'lanes': 16}";
    public long regionBytes = 1 << 20;
    public int cqEntries = 255;
    public QpCaps caps = new QpCaps(64, 64, 2, 2, 0);
    public Consumer<QpAttributes> attributes = unchanged -> {};

    public Setup(String family, DriverKind driver) {
      this.family = family;
      this.driver = driver;
    }
  }

  public final Scheduler scheduler;
  public final Side a;
  public final Side b;

  protected TwoHosts(Scheduler scheduler, List<? extends Port> ports, Setup first, Setup second) {
    this.scheduler = scheduler;
    a = new Side("host0", first, ports.get(0));
    b = new Side("host1", second, ports.get(1));
  }

  /** Joins the hosts by the fabric that this JSON describes. */
  public static TwoHosts onFabric(String json, AdapterDefaults link, Setup first, Setup second) {
    List<String> names = List.of("host0", "host1");
    FabricConfig config = FabricConfig.resolve(bind(FabricSpec.class, json), link, names.size());
    Fabric fabric = new Fabric(config, names, Partitioning.ONE, new RandomStreams(1));
    return new TwoHosts(fabric.engine().partition(0), fabric.ports(), first, second);
  }

  /** Gives each side a new QP, and connects the two. */
  public TwoHosts connect(QpType type) {
    return connectWith(type, unchanged -> {});
  }

  public TwoHosts connect(QpType type, QpCaps caps) {
    a.caps = caps;
    b.caps = caps;
    return connect(type);
  }

  public TwoHosts connectWith(QpType type, Consumer<QpInit> change) {
    createQps(type, change);
    return join(unchanged -> {});
  }

  protected void createQps(QpType type, Consumer<QpInit> change) {
    for (Side side : List.of(a, b)) {
      QpInit init = side.init(type);
      change.accept(init);
      side.qp = side.context.createQp(init);
    }
  }

  /** Connects the QPs that the sides already have. */
  public TwoHosts join(Consumer<QpAttributes> change) {
    for (Side side : List.of(a, b)) {
      Side peer = side == a ? b : a;
      side.attributes = new QpAttributes();
      side.attributes.destinationLid = peer.context.lid(0);
      side.attributes.destinationQpn = peer.qp.number();
      side.setup.attributes.andThen(change).accept(side.attributes);
      side.qp.connect(side.attributes);
    }
    return this;
  }

  /** A signalled request from a's buffer to b's, at the same offset in each. */
  public SendRequest request(Opcode opcode, long offset, long lengthBytes) {
    SendRequest request = a.transfer(opcode, b.region.rkey(), b.at(offset), 0);
    a.range(request.sges.clear(), offset, lengthBytes);
    return request;
  }

  public SendRequest request(long wrId, Opcode opcode, long offset, long lengthBytes) {
    SendRequest request = request(opcode, offset, lengthBytes);
    request.wrId = wrId;
    return request;
  }

  /** Requests with the ids from 0, for consecutive parts of the buffers. */
  public SendRequest[] list(int count, Opcode opcode, int lengthBytes) {
    SendRequest[] list = new SendRequest[count];
    Arrays.setAll(list, i -> request(i, opcode, (long) i * lengthBytes, lengthBytes));
    return list;
  }

  /** A send from a's UD QP to b's. */
  public SendRequest datagram(int lengthBytes, AddressAttributes address) {
    SendRequest request = request(Opcode.SEND, 0, lengthBytes);
    request.addressHandle = a.context.createAddressHandle(address);
    request.remoteQpn = b.qp.number();
    return request;
  }

  /** Posts one list on a, and runs until no event is left. Nothing is polled. */
  public void postAndRun(SendRequest... requests) {
    a.post(requests);
    scheduler.run();
  }

  private static <O extends Record> AdapterModel<O> model(Family<O> family, Setup setup) {
    return new AdapterModel<>(
        family,
        bind(family.optionsType(), setup.familyOptions),
        bind(AdapterSpec.class, setup.adapter),
        /* partId= */ 0);
  }

  /** One of the hosts. Offsets count from the start of its buffer. */
  public final class Side {
    public final Host host;
    public final Adapter adapter;
    public final Context context;
    public final MemoryRegion region;
    public CompletionQueue cq;
    public SharedReceiveQueue srq;
    public QueuePair qp;

    /** The attributes that connected the QP. */
    public QpAttributes attributes;

    private final Setup setup;
    private QpCaps caps;

    private Side(String name, Setup setup, Port port) {
      this.setup = setup;
      caps = setup.caps;
      host =
          new Host(
              scheduler,
              new RandomStreams(1),
              name,
              bind(CpuSpec.class, "{}"),
              4096,
              new HostLayout(1, null, SocketLinkSpec.UNSTATED, null, null, Map.of()),
              JitterSpec.NONE,
              null);
      AdapterModel<?> model = model(Families.named(setup.family).orElseThrow(), setup);
      adapter = host.install(model, setup.driver, bind(PcieSpec.class, setup.pcie), List.of(port));
      context = adapter.open();
      long address = context.memory().allocate(setup.regionBytes);
      region = context.register(address, setup.regionBytes, Access.ALL);
      cq = context.createCq(setup.cqEntries);
    }

    public QpInit init(QpType type) {
      QpInit init = new QpInit(type, caps, cq, cq);
      init.srq = srq;
      return init;
    }

    public long at(long offset) {
      return region.address() + offset;
    }

    public SgList range(SgList list, long offset, long lengthBytes) {
      return list.add(at(offset), lengthBytes, region.lkey());
    }

    /** A signalled request between the start of this side's buffer and a key of the other side. */
    public SendRequest transfer(Opcode opcode, int rkey, long remoteAddress, int lengthBytes) {
      SendRequest request = new SendRequest();
      request.opcode = opcode;
      request.flags = SendFlags.SIGNALED;
      range(request.sges, 0, lengthBytes);
      request.rkey = rkey;
      request.remoteAddress = remoteAddress;
      return request;
    }

    public void post(SendRequest... requests) {
      assertThat(qp.postSend(requests, requests.length)).isEqualTo(requests.length);
    }

    /** Posts one list, runs until no event is left, and returns the statuses polled. */
    public List<Status> run(SendRequest... requests) {
      post(requests);
      scheduler.run();
      return statuses();
    }

    /** A receive request whose id is its offset. */
    public ReceiveRequest receive(long offset, int lengthBytes) {
      ReceiveRequest request = new ReceiveRequest();
      request.wrId = offset;
      range(request.sges, offset, lengthBytes);
      return request;
    }

    public void postReceive(int offset, int lengthBytes) {
      assertThat(qp.postReceive(receive(offset, lengthBytes))).isTrue();
    }

    /** Posts receives with the ids from {@code firstId}, and returns how many were accepted. */
    public int postReceives(int firstId, int count, int lengthBytes) {
      ReceiveRequest[] list = new ReceiveRequest[count];
      for (int i = 0; i < count; i++) {
        long id = (long) firstId + i;
        list[i] = receive(id * lengthBytes, lengthBytes);
        list[i].wrId = id;
      }
      return srq == null ? qp.postReceive(list, count) : srq.postReceive(list, count);
    }

    /** Writes random bytes, and returns them. */
    public byte[] fill(int offset, int lengthBytes) {
      byte[] bytes = new byte[lengthBytes];
      new Random(offset + lengthBytes).nextBytes(bytes);
      write(offset, bytes);
      return bytes;
    }

    public void write(int offset, byte[] bytes) {
      context.memory().write(at(offset), bytes, 0, bytes.length);
    }

    public byte[] read(int offset, int lengthBytes) {
      byte[] bytes = new byte[lengthBytes];
      context.memory().read(at(offset), bytes, 0, lengthBytes);
      return bytes;
    }

    public long word(int offset) {
      return context.memory().readLongLe(at(offset));
    }

    public List<WorkCompletion> poll() {
      return poll(setup.cqEntries + 1);
    }

    public List<WorkCompletion> poll(int max) {
      WorkCompletion[] completions = WorkCompletion.array(max);
      return List.of(completions).subList(0, cq.poll(completions, max));
    }

    public List<Status> statuses() {
      return poll().stream().map(completion -> completion.status).toList();
    }

    /** Every waiting completion, as its id and status. */
    public List<String> outcomes() {
      return poll().stream().map(done -> done.wrId + " " + done.status).toList();
    }

    public List<AsyncEvent.Kind> events() {
      return Stream.generate(context::takeAsyncEvent)
          .takeWhile(Objects::nonNull)
          .map(AsyncEvent::kind)
          .toList();
    }

    public AdapterCounters counters() {
      return adapter.view().counters();
    }
  }
}
