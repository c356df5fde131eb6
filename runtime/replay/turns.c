/* Playing the recorded turns, and what the runtime did between them. */
#include "runtime/actor/letter.h"
#include "runtime/replay/internal.h"
#include "runtime/replay/values.h"

struct turn {
  struct replay *replay;
  vd_ctx *cx;
  const struct line *line;
  struct member *player;
  const vd_class *implementation;
};

/* Stops before `code` if the turn is the goal. */
static void announce_code(const struct turn *turn, vd_any_function *code) {
  if (UNLIKELY(turn->line->is_goal))
    vd__replay_pause(turn->replay, turn->line, NULL, code);
}

/* The same for a function that the generated code calls, which is known only by its name. */
static void announce_symbol(const struct turn *turn, const char *infix, const char *name) {
  if (LIKELY(!turn->line->is_goal))
    return;
  struct text symbol = {0};
  vd__text_printf(&symbol, "%s%s%s", turn->player->protocol->name, infix, name);
  vd__replay_pause(turn->replay, turn->line, vd__text_string(&symbol), NULL);
  vd__text_free(&symbol);
}

/* What a receiver gets: `original` if there is one, and otherwise a copy of `recorded`. */
static struct envelope *payload_for(struct replay *replay, const struct line *line,
                                    struct envelope *original, const struct fields *fields,
                                    const vd_layout *layout, const void *recorded) {
  if (original)
    return original;
  const struct field *lost = vd__values_find_lost(fields, recorded);
  if (lost)
    vd__replay_lack(replay, line, lost);
  struct envelope *copy = NULL;
  replay_need_memory(replay,
                     envelope_duplicate(replay->cast.heap, NO_LABEL, layout, recorded, &copy) == 0);
  return copy;
}

static struct envelope *take_original(struct replay *replay, const struct line *line) {
  return replay->letters.count > 0 ? vd__table_remove(&replay->letters, line->message) : NULL;
}

/* The number of the handler for the line's message. */
static uint32_t handler_for(struct replay *replay, const struct member *player,
                            const struct line *line) {
  uint32_t handler;
  if (!find_handler(player->implementation->protocol,
                    cast_generated(&replay->cast, line->event.message), &handler))
    vd__replay_object(replay, line, "the actor does not take that message");
  return handler;
}

static bool is_disabled(const struct member *player, uint32_t handler, const void *arguments) {
  return is_constrained(player->implementation->protocol, handler) &&
         player->implementation->disabled(player->state, handler, arguments);
}

static void react(const struct turn *turn) {
  struct replay *replay = turn->replay;
  const struct message *message = turn->line->event.message;
  const uint32_t handler = handler_for(replay, turn->player, turn->line);
  const void *arguments = turn->line->event.arguments;
  struct envelope *letter = NULL;
  if (values_need_original(&message->parameters)) {
    letter =
        payload_for(replay, turn->line, take_original(replay, turn->line), &message->parameters,
                    &cast_generated(&replay->cast, message)->arguments, arguments);
    arguments = envelope_payload(letter);
  }
  if (is_disabled(turn->player, handler, arguments))
    vd__replay_object(replay, turn->line, "its constraint disables that message");
  announce_symbol(turn, "_on_", message->name);
  turn->implementation->handle(turn->cx, turn->player->state, handler, arguments,
                               (vd_promise){turn->line->message});
  if (letter)
    envelope_free(replay->cast.heap, letter);
}

struct open_call vd__replay_close_call(struct replay *replay, const struct line *resume) {
  const struct event *event = &resume->event;
  struct open_call *kept = event->origin ? vd__table_remove(&replay->calls, event->origin) : NULL;
  if (!kept || kept->message != event->message)
    vd__replay_object(replay, resume, "the actor has made no such call");
  struct open_call call = *kept;
  heap_free(replay->cast.heap, kept, size_class_of(sizeof *kept));
  const vd_layout *layout = &cast_generated(&replay->cast, event->message)->results;
  if (event->status == 0) {
    call.results =
        payload_for(replay, resume, call.results, &event->message->results, layout, event->results);
  } else if (call.results) {
    envelope_destroy(replay->cast.heap, layout, call.results);
    call.results = NULL;
  }
  return call;
}

static void resume(const struct turn *turn) {
  const struct event *event = &turn->line->event;
  const vd_layout *layout = &cast_generated(&turn->replay->cast, event->message)->results;
  const struct open_call call = vd__replay_close_call(turn->replay, turn->line);
  const void *results = call.results && layout->size > 0 ? envelope_payload(call.results) : NULL;
  announce_code(turn, call.continuation.done);
  if (call.continuation.done)
    call.continuation.invoke(call.continuation.done, turn->cx, turn->player->state, event->status,
                             results, call.continuation.tag);
  else if (results)
    vd__payload_free_buffers(layout, results);
  if (call.results)
    envelope_free(turn->replay->cast.heap, call.results);
}

/* What the work did is in the program's memory and not in the trace, so it is done again. */
static void conclude_job(const struct turn *turn) {
  const struct event *event = &turn->line->event;
  struct kept_job *kept = event->job ? vd__table_remove(&turn->player->jobs, event->job) : NULL;
  if (!kept)
    vd__replay_object(turn->replay, turn->line, "the actor has offloaded no such work");
  const struct kept_job job = *kept;
  free(kept);
  if (event->has_worked) {
    replay_allow(turn->replay, turn->replay->script.time - job.time);
    job.work(job.data);
  }
  announce_code(turn, (vd_any_function *)job.done);
  if (job.done)
    job.done(turn->cx, turn->player->state, event->status == NOTICE_WORK_DONE ? 0 : VD_ECANCELED,
             job.data);
}

static void give_notice(const struct turn *turn) {
  static const vd_cause causes[] = {[NOTICE_STOPPED] = VD_CAUSE_STOPPED,
                                    [NOTICE_FAILED] = VD_CAUSE_FAILED,
                                    [NOTICE_UNKNOWN] = VD_CAUSE_UNKNOWN};
  const struct event *event = &turn->line->event;
  if (!turn->implementation->stopped)
    vd__replay_object(turn->replay, turn->line, "its class has no `stopped`");
  announce_code(turn, (vd_any_function *)turn->implementation->stopped);
  turn->implementation->stopped(turn->cx, turn->player->state,
                                &(vd_notice){event->from, causes[event->status], event->name});
}

static void end_incarnation(struct replay *replay, struct member *member, const struct line *line) {
  if (member->owes_fini)
    vd__replay_object(replay, line, "its class has a `fini`, which must run first");
  vd__member_end_timers(&replay->cast, member);
}

static void begin_incarnation(const struct turn *turn) {
  struct replay *replay = turn->replay;
  struct member *player = turn->player;
  const vd_class *implementation = turn->implementation;
  end_incarnation(replay, player, turn->line);
  if (!player->birth)
    vd__replay_lack(replay, turn->line, player->lost);
  struct envelope *birth = NULL;
  replay_need_memory(replay, envelope_duplicate(replay->cast.heap, NO_LABEL,
                                                &implementation->protocol->parameters,
                                                envelope_payload(player->birth), &birth) == 0);
  memset(player->state, 0, implementation->state_size);
  player->owes_fini = implementation->fini != NULL;
  if (implementation->init) {
    announce_symbol(turn, "_init", "");
    implementation->init(turn->cx, player->state, envelope_payload(birth));
  } else {
    announce_code(turn, NULL);
  }
  envelope_free(replay->cast.heap, birth);
}

static void finalise(const struct turn *turn) {
  if (!turn->player->owes_fini)
    vd__replay_object(turn->replay, turn->line, "its class has no `fini`");
  turn->player->owes_fini = false;
  announce_code(turn, (vd_any_function *)turn->implementation->fini);
  turn->implementation->fini(turn->cx, turn->player->state);
  (void)vd__replay_match(turn->cx, &CUE(CUE_FINI_END));
}

static void end_turn(const struct turn *turn) {
  struct event done;
  event_begin(&done, VERB_DONE, turn->player->ref);
  done.protocol = turn->player->protocol;
  const size_t size = done.protocol->probes.size;
  void *probes =
      turn->implementation->probe && size > 0 ? heap_allocate(turn->replay->cast.heap, size) : NULL;
  replay_need_memory(turn->replay, probes || size == 0);
  if (probes)
    turn->implementation->probe(turn->player->state, probes);
  done.results = probes;
  (void)vd__replay_match(turn->cx, &done);
  if (probes)
    heap_free(turn->replay->cast.heap, probes, size_class_of(size));
}

static void run(const struct turn *turn) {
  const struct event *event = &turn->line->event;
  if (event->verb == VERB_CUE && event->cue == CUE_FINI) {
    finalise(turn);
    return;
  }
  if (event->verb == VERB_REACT)
    react(turn);
  else if (event->verb == VERB_RESUME)
    resume(turn);
  else if (event->verb != VERB_NOTICE)
    begin_incarnation(turn);
  else if (event->status >= NOTICE_WORK_DONE)
    conclude_job(turn);
  else
    give_notice(turn);
  end_turn(turn);
}

/* `line` begins the turn, or is NULL for none. */
static void set_turn(struct replay *replay, const struct line *line) {
  replay->turn = line;
  replay->board->turn = line ? line->position + (line->event.number == 0) : 0;
  replay->board->is_cut = false;
  /* The first host reads this with no lock, and only its own thread ever has cause to change it. */
  bool *is_hosting = &replay->runtime->inbox.is_running;
  if (*is_hosting != (line && line_is_hosted(&replay->script, line)))
    *is_hosting = !*is_hosting;
  const vd_ref actor = line ? line->player->ref : (vd_ref){0};
  replay->stand_in.slot = ref_slot(actor);
  /* Relaxed: the replay's lock orders all its uses. */
  atomic_store_explicit(&replay->stand_in.status, (uint64_t)ref_generation(actor) << 32,
                        memory_order_relaxed);
}

static void play_turn(struct replay *replay, const struct line *line) {
  struct script *script = &replay->script;
  /* Whether a turn has the goal in it is known only once it has been read. */
  while (script->position < script->goal && line->strand->opening == line &&
         vd__script_read(script))
    continue;
  set_turn(replay, line);
  replay_note_step(replay, line);
  replay->board->turns++;
  run(&(struct turn){replay, guest_of(replay->runtime), line, line->player,
                     line->player->implementation});
  set_turn(replay, NULL);
}

static void fire(struct replay *replay, const struct line *emit) {
  struct member *owner = cast_find(&replay->cast, emit->event.from);
  const struct kept_timer *timer = owner ? table_get(&owner->timers, emit->timer) : NULL;
  if (!timer || emit->was_refused)
    return;
  if (timer->letter->message != cast_generated(&replay->cast, emit->event.message))
    vd__replay_object(replay, emit, "its timer was set for another message");
  struct envelope *letter = NULL;
  replay_need_memory(replay, envelope_duplicate(replay->cast.heap, NO_LABEL,
                                                &timer->letter->message->arguments,
                                                envelope_payload(timer->letter), &letter) == 0 &&
                                 vd__table_put(&replay->letters, emit->message, letter));
  if (!timer->is_periodic)
    vd__member_end_timer(&replay->cast, owner, emit->timer);
}

static void drop(struct replay *replay, const struct line *line) {
  const struct runtime *runtime = replay->runtime;
  const vd_message *message = cast_generated(&replay->cast, line->event.message);
  struct envelope *letter = take_original(replay, line);
  if (letter)
    envelope_destroy(replay->cast.heap, &message->arguments, letter);
  if (replay->script.keeps_drops && line->event.reason != DROP_WITHDRAWN)
    runtime->dead_letter(&(vd_dead_letter){line->event.to, message->protocol->name, message->name},
                         runtime->dead_letter_data);
}

static void confirm_disabled(struct replay *replay, const struct line *line) {
  const struct event *cue = &line->event;
  const struct member *player = cast_player(&replay->cast, cue->from);
  if (player && cue->message && !vd__values_find_lost(&cue->message->parameters, cue->arguments) &&
      !is_disabled(player, handler_for(replay, player, line), cue->arguments))
    vd__replay_object(replay, line, "its constraint enables that message");
}

static void stop(struct replay *replay, const struct line *line) {
  struct member *member = cast_find(&replay->cast, line->event.to);
  if (!member || member == replay->cast.host)
    return;
  end_incarnation(replay, member, line);
  vd__cast_remove(&replay->cast, member);
}

static void play_between_turns(struct replay *replay, const struct line *line) {
  if (line->is_goal)
    vd__replay_pause(replay, line, NULL, NULL);
  replay_note_step(replay, line);
  if (line->event.verb == VERB_STOP)
    stop(replay, line);
  else if (line->event.verb == VERB_DROP)
    drop(replay, line);
  else if (line->event.verb == VERB_CUE)
    confirm_disabled(replay, line);
  else if (line->timer)
    fire(replay, line);
}

static bool can_play(const struct script *script, const struct line *line, enum reach reach) {
  return (!line->strand || line->player) &&
         (reach == THROUGH_HOSTED_TURNS || !line_is_hosted(script, line));
}

/* Until a replayed actor has taken what a host sent it, nothing else can depend on that send. */
static struct line *next_to_play(struct replay *replay, enum reach reach) {
  struct line *front = script_front(&replay->script);
  if (LIKELY(reach != PAST_A_SEND) || !front || !front->link.next || !line_is_of_host(front) ||
      front->event.verb != VERB_EMIT || !cast_player(&replay->cast, front->event.to))
    return front;
  struct line *next = CONTAINER_OF(front->link.next, struct line, link);
  return next->message == front->message ? front : next;
}

/* Returns the first line that it cannot play, or NULL at the end. */
static struct line *play_lines(struct replay *replay, enum reach reach) {
  struct script *script = &replay->script;
  struct line *line;
  while ((line = next_to_play(replay, reach))) {
    /* Relaxed: see struct board. */
    atomic_store_explicit(&replay->board->events, line->position - (line->event.number != 0),
                          memory_order_relaxed);
    if (!can_play(script, line, reach))
      break;
    if (line->timer && line == script->line)
      (void)vd__script_read(script); /* which may say that it was refused */
    script_spend(script, line);
    if (line->player)
      play_turn(replay, line);
    else
      play_between_turns(replay, line);
    line_free(script, line);
  }
  return line;
}

/* The same, but it goes on after a turn that is abandoned. */
static struct line *play_on(struct replay *replay, enum reach reach) {
  jmp_buf *const outer = replay->abandonment;
  jmp_buf abandonment;
  replay->abandonment = &abandonment;
  (void)setjmp(abandonment);
  set_turn(replay, NULL);
  struct line *line = play_lines(replay, reach);
  replay->abandonment = outer;
  return line;
}

void vd__replay_interlude(struct replay *replay) {
  const struct line *turn = replay->turn;
  if (!can_play(&replay->script, next_to_play(replay, PAST_A_SEND), PAST_A_SEND))
    return;
  (void)play_on(replay, PAST_A_SEND);
  set_turn(replay, turn);
}

static struct line *stop_before(struct replay *replay, struct line *line) {
  if (!line) {
    vd__replay_end_script(replay);
    return NULL;
  }
  const struct strand *host =
      line_is_of_host(line) ? line->strand : vd__script_host(&replay->script, 0);
  replay_allow(replay, line->time - (host ? host->last_time : 0));
  return line;
}

struct line *vd__replay_advance(struct replay *replay, enum reach reach) {
  return stop_before(replay, play_on(replay, reach));
}

void vd__replay_run_ahead(struct replay *replay) {
  struct line *line = play_on(replay, UP_TO_HOSTED_TURNS);
  if (line || replay->script.status != READER_CUT || replay->cast.only) {
    (void)stop_before(replay, line);
    return;
  }
  vd__replay_review_script(replay);
  replay->board->is_cut = true;
  replay_allow(replay, PAUSE_AT_CUT);
}
