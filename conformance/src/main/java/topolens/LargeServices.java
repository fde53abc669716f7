package topolens;

import static topolens.Parts.BOTH;
import static topolens.Parts.HOUR;
import static topolens.Parts.HOURLY;
import static topolens.Parts.MINUTE;
import static topolens.Parts.NEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.BranchedKStream;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.GlobalKTable;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Joined;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TableJoined;

/** Made-up services of production size, each with a different shape. */
final class LargeServices {
  private final Program p;
  private final String prefix;
  private final Set<String> stores = new HashSet<>();

  private LargeServices(Program p, String prefix) {
    this.p = p;
    this.prefix = prefix;
  }

  static void addTo(Map<String, Consumer<Program>> all) {
    all.put("wide", p -> new LargeServices(p, "acme.notify.").wide());
    all.put("many-small", p -> new LargeServices(p, "acme.market.").manySmall());
    all.put("globals", p -> new LargeServices(p, "acme.trading.").globals());
    all.put("loops", p -> new LargeServices(p, "acme.booking.").loops());
    all.put("regions", p -> new LargeServices(p, "acme.grid.").regions());
    all.put("chain", p -> new LargeServices(p, "acme.lending.").chain());
    all.put("tenants", p -> new LargeServices(p, "acme.metering.").tenants());
    all.put("feedback", p -> new LargeServices(p, "acme.fleet.").feedback());
  }

  /** One sub-topology: 20 inputs, merged and branched into 12 outputs. */
  private void wide() {
    var orders = gather("orders.placed.v2 orders.amended.v1 orders.cancelled.v1 orders.held.v1");
    var payments = gather("payments.taken.v3 payments.failed.v3 payments.refunded.v1");
    var parcels =
        gather(
            "parcels.packed.v1 parcels.shipped.v1 parcels.shipped.v2 parcels.delayed.v1"
                + " parcels.delivered.v2");
    var accounts = gather("accounts.opened.v1 accounts.locked.v1 accounts.password-reset.v2");
    var offers = gather("offers.price-drop.v1 offers.back-in-stock.v1 offers.abandoned-cart.v4");
    var preferences = table("preferences.v5", "preferences");
    var consents = table("consents.v2", "marketing-consents");

    var urgent = route(accounts.merge(payments), "urgency", "security routine");
    write(urgent.get(0).mapValues(v -> v), "security-alerts.v1");
    write(orders.merge(payments).filter(Parts::keep), "receipts.v2");
    write(keep(parcels.filter(Parts::keep), "track-parcel", "parcel-status"), "tracking-page.v1");
    var allowed = keep(offers.join(consents, BOTH), "cap-frequency", "offers-sent");
    var all = orders.merge(parcels).merge(urgent.get(1)).merge(allowed);
    var fresh = keep(all, "drop-duplicates", "seen-events").leftJoin(preferences, BOTH);
    write(fresh.mapValues(v -> v), "audit.v1");

    String channels = "email.v3 sms.v2 push.ios.v1 push.android.v1 push.web.v1 inbox.v1 letter.v1";
    var routed = route(fresh, "channel", channels.replaceAll("\\.v\\d", "").replace('.', '-'));
    int next = 0;
    for (String channel : words(channels)) {
      var rendered = routed.get(next++).mapValues(v -> v);
      if (channel.startsWith("push")) {
        rendered = rendered.flatMapValues(v -> List.of(v));
      }
      write(valid(rendered), "send." + channel);
    }
  }

  /** Many small sub-topologies, no two alike. */
  private void manySmall() {
    var orders = read("orders.placed.v3").filter(Parts::keep).mapValues(v -> v);
    revenue(orders);
    deliveries(orders);
    sellers(orders);
    browsing();

    var moves = shuffle(read("stock.movements.v2").flatMapValues(v -> List.of(v)), "stock-by-sku");
    var levels = route(keep(moves, "count-stock", "stock-levels"), "stock", "low enough");
    write(levels.get(1), "stock.levels.v1");
    write(total(levels.get(0), "reorders-by-supplier"), "stock.reorders.v1");

    var tickets = shuffle(read("support.tickets.v1").peek(Parts::ignore), "tickets-by-language");
    write(tickets.mapValues(v -> v, Named.as("classify-ticket")), "support.triaged.v1");
  }

  private void revenue(KStream<String, String> orders) {
    KTable<String, String> customers =
        rekey(read("customers.v4")).toTable(Named.as("customers"), Materialized.as("customers"));
    var enriched = rekey(orders).leftJoin(customers, BOTH, Joined.as("with-customer"));
    write(enriched, "orders.enriched.v2");
    write(hourly(enriched, "revenue-by-region"), "revenue.hourly.v1");
  }

  private void deliveries(KStream<String, String> orders) {
    var payments = keep(read("payments.captured.v2"), "drop-repeats", "seen-payments");
    var paid = rekey(orders).join(rekey(payments), BOTH, NEAR, joined("order-payment"));
    write(paid, "orders.paid.v1");
    var scans = read("shipments.scanned.v1").filterNot(Parts::keep).map(Parts::same);
    var shipped = rekey(paid).leftJoin(scans, BOTH, NEAR, joined("order-shipment"));
    write(shipped.filter(Parts::keep), "orders.late.v1");
    write(total(shipped, "delays-by-carrier"), "carriers.delays.v1");
  }

  private void sellers(KStream<String, String> orders) {
    var products = table("products.v7", "products");
    KTable<String, String> listings =
        products.join(
            table("sellers.v2", "sellers"),
            (String product) -> product,
            BOTH,
            TableJoined.as("product-seller"),
            Materialized.as("listings"));
    write(listings.toStream(), "listings.v3");
    var lines =
        orders
            .flatMap((k, v) -> List.of(KeyValue.pair(k, v)))
            .join(products, BOTH, Joined.as("with-product"));
    KTable<String, String> scores =
        group(lines, "sales-by-seller")
            .<String>cogroup(Parts::append)
            .cogroup(group(read("reviews.v1").filter(Parts::keep), "reviews"), Parts::append)
            .cogroup(group(read("returns.v2").mapValues(v -> v), "returns"), Parts::append)
            .aggregate(() -> "", Materialized.as("seller-scores"));
    write(scores.toStream(), "sellers.scores.v1");
    var tiers = scores.groupBy(Parts::same, Grouped.as("by-tier"));
    write(tiers.count(Materialized.as("sellers-per-tier")).toStream(), "sellers.tiers.v1");
  }

  private void browsing() {
    var clicks = shuffle(read("web.clicks.v5").filterNot(Parts::keep), "clicks-by-visitor");
    var searches = read("web.searches.v2").leftJoin(table("promotions.v1", "promotions"), BOTH);
    KStream<String, String> visits =
        clicks
            .merge(shuffle(searches, "searches-by-visitor"))
            .groupByKey()
            .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(HOUR))
            .reduce(String::concat, Materialized.as("visits"))
            .toStream((window, value) -> window.key());
    write(visits, "web.visits.v1");
    var trending =
        group(visits.flatMapValues(v -> List.of(v)), "views-by-product")
            .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(HOUR, MINUTE))
            .count(Materialized.as("trending"));
    write(shuffle(trending.toStream().map((k, v) -> Parts.same("", "")), "ranks"), "trending.v2");
  }

  /** 14 global tables, joined into four streams. */
  private void globals() {
    var instruments = global("instruments.v4");
    var venues = global("venues.v1");
    var currencies = global("currencies.v1");
    var rates = global("fx-rates.v2");
    var parties = global("counterparties.v3");
    var calendars = global("calendars.v1");
    var books = global("books.v2");
    var traders = global("traders.v1");

    var orders = lookUp(valid(read("orders.v3")), List.of(instruments, venues, traders, books));
    var checked = lookUp(orders, List.of(global("limits.v2"), global("restricted-list.v1")));
    var verdicts = route(checked, "pre-trade", "accepted blocked");
    write(verdicts.get(0), "orders.accepted.v3");
    write(verdicts.get(1), "orders.blocked.v1");

    var trades =
        lookUp(
            valid(read("executions.v2").merge(read("executions.otc.v1"))),
            List.of(instruments, venues, parties, books, currencies, rates, global("fees.v6")));
    write(trades, "trades.enriched.v2");
    write(total(trades, "positions"), "positions.v1");
    write(lookUp(trades, List.of(global("legal-entities.v1"), traders)), "trades.reportable.v1");

    write(
        lookUp(
            valid(read("allocations.v1")),
            List.of(parties, calendars, currencies, global("settlement-instructions.v2"))),
        "settlements.v2");
    write(
        lookUp(
            valid(read("dividends.v1")),
            List.of(instruments, calendars, rates, global("tax-rates.v1"))),
        "dividends.net.v1");
  }

  /** A saga and its retries, which loop through the service's own topics. */
  private void loops() {
    var requests = valid(read("requests.v2").merge(matching("partners\\..*\\.requests\\.v1")));
    var started = keep(shuffle(requests, "by-booking"), "start-saga", "sagas", "idempotency-keys");
    write(started, "saga.events.v1");
    var events = keep(read("saga.events.v1"), "advance-saga", "sagas", "deadlines");
    String steps = "flight hotel car payment";
    var next = route(events, "next", steps + " undo done");
    int index = 0;
    for (String step : words(steps)) {
      var due = keep(read(step + ".retry.v1"), "delay-" + step, "retry-schedule");
      var commands = next.get(index++).mapValues(v -> v).merge(due);
      write(keep(commands, "send-" + step, "in-flight"), step + ".commands.v1");
      var replies = keep(valid(read(step + ".replies.v1")), "match-" + step, "in-flight");
      var outcomes = route(replies, step, "answered again exhausted");
      write(outcomes.get(0).mapValues(v -> v), "saga.events.v1");
      write(outcomes.get(1).mapValues(v -> v), step + ".retry.v1");
      write(outcomes.get(2), "dead-letters.v1");
    }
    write(next.get(index++).flatMapValues(v -> List.of(v)), "saga.compensations.v1");
    var undone = keep(read("saga.compensations.v1"), "compensate", "sagas", "in-flight");
    write(undone, "saga.events.v1");
    write(undone.filter(Parts::keep), "refunds.v1");
    write(keep(read("ticks.v1"), "expire-sagas", "deadlines"), "saga.events.v1");

    var done = next.get(index);
    write(done, "confirmed.v2");
    done.mapValues(v -> v, Named.as("address-reply")).to((key, value, context) -> value);
    write(hourly(done, "bookings-by-partner"), "partner-volumes.v1");
    var parked = route(total(read("dead-letters.v1"), "failures"), "parked", "replay give-up");
    write(parked.get(0), "requests.v2");
    write(parked.get(1), "manual-review.v1");
  }

  /** 14 similar pipelines, two with an extra processor, and a status topic that all write. */
  private void regions() {
    for (String region :
        words(
            "eu-north eu-west eu-central eu-south uk us-east us-central us-west ca-east sa-east"
                + " ap-south ap-east ap-southeast af-south")) {
      var readings = read(region + ".readings.v2").filter(Parts::keep).mapValues(v -> v);
      if (region.equals("uk") || region.equals("us-west")) {
        readings = readings.mapValues(v -> v, Named.as(region + "-convert-units"));
      }
      var load = total(readings, region + "-load");
      write(load.mapValues(v -> v), region + ".load.v1");
      write(load.filter(Parts::keep).mapValues(v -> v), "status.v1");
    }
  }

  /** 18 stateful stages in a row. */
  private void chain() {
    var s = stage(valid(read("applications.v4")), "deduplicate");
    s = stage(s.merge(read("applications.broker.v2")), "normalise");
    s = shuffle(s, "by-applicant").leftJoin(table("applicants.v3", "applicants"), BOTH);
    s = exit(stage(s, "verify-identity"), "identity", "identity.failed.v1");
    s = stage(s.merge(read("sanctions.updates.v1")), "screen-sanctions");
    s = total(s, "household-exposure");
    s = s.join(read("bureau.reports.v2"), BOTH, NEAR, joined("credit-report"));
    s = stage(s, "estimate-income");
    s = exit(stage(shuffle(s, "by-device"), "score-fraud"), "fraud", "fraud.referrals.v1");
    s = shuffle(s, "by-property").leftJoin(table("valuations.v1", "valuations"), BOTH);
    s = stage(s, "check-affordability");
    s = stage(s, "grade-risk");
    write(s.mapValues(v -> v), "risk.grades.v2");
    s = shuffle(s, "by-product").join(table("rate-cards.v6", "rate-cards"), BOTH);
    s = exit(stage(s, "decide"), "decision", "declined.v1");
    s = stage(shuffle(s, "by-offer").merge(read("offers.signed.v1")), "await-signature");
    write(s.filter(Parts::keep), "offers.v3");
    s = total(s, "funding-pools");
    s = stage(shuffle(s, "by-account"), "schedule-payout");
    write(s, "payouts.v2");
  }

  /** 40 similar pipelines, and a dozen unique pipelines. */
  private void tenants() {
    for (String tenant :
        words(
            "alder ash aspen beech birch box cedar cherry chestnut cypress elder elm fir hawthorn"
                + " hazel hemlock hickory holly hornbeam juniper larch laurel lime magnolia maple"
                + " oak olive palm pear pine plane poplar redwood rowan spruce sycamore teak"
                + " walnut willow yew")) {
      var usage = read("tenant." + tenant + ".usage.v1").filter(Parts::keep).mapValues(v -> v);
      var totals = usage.groupByKey().reduce(String::concat, Materialized.as(tenant + "-usage"));
      write(totals.toStream().mapValues(v -> v), "tenant." + tenant + ".totals.v2");
    }
    write(read("signups.v1").join(table("plans.v3", "plans"), BOTH), "subscriptions.v2");
    write(hourly(read("api.calls.v2"), "calls-by-key"), "api.quotas.v1");
    var invoices = read("invoices.v4");
    write(invoices.leftJoin(read("payments.v2"), BOTH, NEAR, joined("settled")), "overdue.v1");
    write(lookUp(read("charges.v1"), List.of(global("fx-rates.v1"))), "charges.eur.v1");
    write(keep(read("webhooks.v1"), "throttle", "webhook-budget"), "webhooks.due.v1");
    write(matching("audit\\..*").mapValues(v -> v), "archive.v1");
    write(total(valid(read("credits.v2")), "credit-balances"), "balances.v1");
    var alerts = route(read("alerts.v1"), "severity", "page mail");
    write(alerts.get(0), "alerts.page.v1");
    write(alerts.get(1), "alerts.mail.v1");
    var owners = table("owners.v1", "owners");
    var seats = table("seats.v2", "seats");
    write(seats.join(owners, seat -> seat, BOTH, TableJoined.as("owner")).toStream(), "seats.v3");
    write(gather("trials.started.v1 trials.ended.v1 trials.converted.v1"), "funnel.v1");
    write(stage(shuffle(read("exports.requested.v1"), "exports"), "batch"), "exports.ready.v1");
    read("heartbeats.v1").foreach(Parts::ignore, Named.as("record-liveness"));
  }

  /** Many custom processors, in a service that writes the topic of its own global store. */
  private void feedback() {
    p.addGlobalStore(
        Parts.store("profiles").withLoggingDisabled(),
        prefix + "profiles.v1",
        Consumed.with(Serdes.String(), Serdes.String()),
        Parts.Swallow::new);
    var signals =
        Arrays.stream(
                words("position speed fuel battery brakes tyres doors engine cargo cabin tolls"))
            .map(this::signal)
            .reduce(KStream::merge)
            .orElseThrow();
    write(stage(signals, "build-profile"), "profiles.v1");

    // Only one input feeds the store "depots".
    var depots = shuffle(custom(read("depots.v2"), "depot", "parse locate"), "depots-by-region");
    write(keep(depots, "index-depots", "depots"), "depots.indexed.v1");

    // A processor with a generated name looks drivers up in the store of their table.
    table("drivers.v3", "drivers");
    var trips = custom(valid(read("trips.v1")), "trip", "parse measure");
    var staffed = trips.processValues(Parts.ForwardValue::new, "drivers");
    var priced = lookUp(staffed, List.of(global("tariffs.v1")));
    write(custom(priced, "trip", "discount round"), "trips.priced.v1");

    // Two named processors share a store, and no name shows which of them writes it.
    write(keep(read("repairs.opened.v1"), "open-repair", "repairs"), "repairs.due.v1");
    write(keep(read("repairs.closed.v1"), "close-repair", "repairs"), "repairs.done.v1");
  }

  /** Cleans and smooths one kind of signal, and passes it on by vehicle. */
  private KStream<String, String> signal(String kind) {
    var raw = custom(valid(read(kind + ".raw.v1")), kind, "decode calibrate clamp");
    var byDevice = custom(shuffle(raw, kind + "-by-device"), kind, "order fill-gaps convert");
    var smooth = keep(byDevice, kind + "-smooth", kind + "-recent");
    write(smooth.mapValues(v -> v), kind + ".clean.v1");
    return shuffle(custom(smooth, kind, "score label"), kind + "-by-vehicle");
  }

  /** A run of custom processors that have no store. */
  private KStream<String, String> custom(
      KStream<String, String> stream, String subject, String steps) {
    for (String step : words(steps)) {
      stream = keep(stream.mapValues(v -> v), subject + "-" + step).filter(Parts::keep);
    }
    return stream;
  }

  private static String[] words(String list) {
    return list.split(" ");
  }

  private KStream<String, String> read(String topic) {
    return p.read(prefix + topic);
  }

  private KStream<String, String> matching(String pattern) {
    return p.stream(Pattern.compile(prefix.replace(".", "\\.") + pattern));
  }

  private void write(KStream<?, ?> stream, String topic) {
    stream.to(prefix + topic);
  }

  private KTable<String, String> table(String topic, String store) {
    return p.table(prefix + topic, Materialized.as(store));
  }

  private GlobalKTable<String, String> global(String topic) {
    return p.globalTable(prefix + "reference." + topic, Materialized.as(topic.split("\\.")[0]));
  }

  /** Reads and checks each topic, and merges them. */
  private KStream<String, String> gather(String topics) {
    return Arrays.stream(words(topics))
        .map(topic -> valid(read(topic).mapValues(v -> v)))
        .reduce(KStream::merge)
        .orElseThrow();
  }

  /** Sends bad records to the error topic. */
  private KStream<String, String> valid(KStream<String, String> stream) {
    write(stream.filterNot(Parts::keep).mapValues(v -> v), "errors.v1");
    return stream.filter(Parts::keep);
  }

  /** Routes some records to a topic. */
  private KStream<String, String> exit(KStream<String, String> stream, String name, String topic) {
    var ways = route(stream, name, "failed passed");
    write(ways.get(0).mapValues(v -> v), topic);
    return ways.get(1);
  }

  /** A processor with stores, which others may share. */
  private KStream<String, String> keep(
      KStream<String, String> stream, String name, String... uses) {
    for (String store : uses) {
      if (stores.add(store)) {
        p.addStateStore(Parts.store(store));
      }
    }
    return stream.processValues(Parts.ForwardValue::new, Named.as(name), uses);
  }

  private KStream<String, String> stage(KStream<String, String> stream, String name) {
    return keep(stream.mapValues(v -> v), name, name + "-state").filter(Parts::keep);
  }

  private static List<KStream<String, String>> route(
      KStream<String, String> stream, String name, String ways) {
    List<KStream<String, String>> branches = new ArrayList<>();
    BranchedKStream<String, String> split = stream.split(Named.as("route-" + name));
    for (String way : words(ways)) {
      split.branch(Parts::keep, Branched.withConsumer(branches::add, "-" + way));
    }
    return branches;
  }

  private static KStream<String, String> lookUp(
      KStream<String, String> stream, List<GlobalKTable<String, String>> tables) {
    for (var table : tables) {
      stream = stream.leftJoin(table, Parts::value, BOTH).mapValues(v -> v);
    }
    return stream;
  }

  private static KStream<String, String> rekey(KStream<String, String> stream) {
    return stream.selectKey(Parts::value);
  }

  private static KStream<String, String> shuffle(KStream<String, String> stream, String name) {
    return rekey(stream).repartition(Repartitioned.as(name));
  }

  private static KGroupedStream<String, String> group(KStream<String, String> stream, String name) {
    return stream.groupBy(Parts::value, Grouped.as(name));
  }

  private static KStream<String, String> total(KStream<String, String> stream, String store) {
    return group(stream, store).reduce(String::concat, Materialized.as(store)).toStream();
  }

  private static KStream<?, Long> hourly(KStream<String, String> stream, String store) {
    return group(stream, store)
        .windowedBy(HOURLY)
        .count(Materialized.as(store))
        .suppress(
            Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded())
                .withName(store + "-final"))
        .toStream();
  }

  private static StreamJoined<String, String, String> joined(String name) {
    return StreamJoined.with(Serdes.String(), Serdes.String(), Serdes.String())
        .withName(name)
        .withStoreName(name);
  }
}
