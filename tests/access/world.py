"""One of everything, all of it `owner`'s, and the kinds of caller who come asking for it."""

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from django.contrib.auth.models import Group

from accounts import codes, services
from accounts.models import User
from games.rules.seats import Seat
from games.tables import store
from tests.support import daily
from tests.support.accounts import App, with_key
from tests.support.api import PASSWORD, Api
from tests.support.games import Game
from tests.support.hosting import host
from tests.support.id_tokens import Studio
from tests.support.social import befriend, set_avatar
from tests.support.tournaments import play_out
from whist_service.kernel import outbox

USERNAME, NAME, EMAIL = "zebedee-q", "Zebedee Quillfeather", "zq@quillfeather.example"
PBN = b'[Board "1"]\n[Dealer "N"]\n[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n'
KEY_SCOPES = ("read", "play", "organise")
TOURNAMENT = {"name": "Example evening", "variant": "classic", "format": "swiss", "hands_per_round": 1}


def pem(key):
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return key.private_bytes(*form).decode()


class World:
    """`things` has what a row's `$names` stand for. A spectator is an outsider who asks about `public_things`."""

    def __init__(self, api, provider):
        self.nobody = api
        self.owner = api.account(USERNAME, email=EMAIL)
        self.owner.call("PATCH", "/me", {"name": NAME})
        self.seated, self.outsider, self.other_organiser = api.account(), api.account(), api.account()
        self.bystanders = [api.account(), api.account()]
        Group.objects.get(name="Organiser").user_set.add(self.owner.id, self.other_organiser.id)
        self.keys = {
            lacking: with_key(self.owner, *(scope for scope in KEY_SCOPES if scope != lacking))
            for lacking in (*KEY_SCOPES, "account")
        }
        self.revoked = Api(api.http, **api.post("/auth/login", {"username": USERNAME, "password": PASSWORD}))
        self.revoked.post("/auth/logout", status=204)
        self.app = App(self.owner, client_type="confidential")
        self.server, self.other_server = self.app.server(), App(api.account(), client_type="confidential").server()
        self.untrusted_app = App(api.account(), client_type="confidential").player("42")
        common = self._apps() | self._account() | self._deliveries() | self._tournaments() | self._lobby()
        common |= self._club() | self._daily()
        common |= self._identities(provider) | self._social()
        self.things = common | self._tables("private")
        self.public_things = common | self._tables("public")
        self.hosted_things = self.things | self._hosted_tables()
        outbox.drain()

    def things_for(self, kind):
        hosted = dict.fromkeys(("server", "other_server"), self.hosted_things)
        return {"spectator": self.public_things, **hosted}.get(kind, self.things)

    def caller(self, kind, scope):
        """Call it inside a savepoint. Those who fail for their token alone are the owner in all else."""
        if kind == "suspended":
            services.set_suspended(user=User.objects.get(id=self.owner.id), suspended=True)
        if kind == "wrong_scope":
            return self.keys.get(scope, self.keys["account"])
        return getattr(self, {"spectator": "outsider", "suspended": "owner"}.get(kind, kind))

    def _apps(self):
        player = self.app.player("42").id
        return {"app_player": player, "app_seats": {"N": player}, "spare_app": App(self.owner).id}

    def _hosted_tables(self):
        playing, finished = (host(self.server, {"N": self.app.player("42")})["id"] for _ in range(2))
        return {"waiting": playing, "playing": playing, "finished": play_out(finished).id}

    def _account(self):
        user = User.objects.get(id=self.owner.id)
        return {
            "verification_code": codes.for_verification(user),
            "reset_code": codes.for_reset(user),
            "device": self.owner.get("/me/devices")["items"][0]["id"],
            "key": self.owner.get("/me/keys")["items"][0]["id"],
            "bystander": self.bystanders[0].id,
            "bystander_username": self.bystanders[0].user["username"],
        }

    def _social(self):
        set_avatar(self.owner)
        befriend(self.owner, stranger := self.nobody.guest())
        for each in self.owner, self.app.player("42"):
            each.call("PUT", "/me/data/settings", {"value": {"greeting": "Hello"}})
        return {"stranger": stranger.id}

    def _identities(self, provider):
        studio = Studio(self.owner, provider)
        studio.link(self.bystanders[1], "linked")
        return {
            "id_token_app": studio.id,
            "id_token_client": studio.client_id,
            "jwks_url": provider.jwks_url,
            "identity": studio.link(self.owner)["id"],
            "linked_id_token": provider.token("linked", exp=2**32),
            "new_id_token": provider.token("new", exp=2**32),
        }

    def _deliveries(self):
        owner, app = self.owner, self.app.id
        apns = {"team_id": "A" * 10, "key_id": "B" * 10, "bundle_id": "example.whist"}
        apns["private_key"] = pem(ec.generate_private_key(ec.SECP256R1()))
        owner.call("PUT", f"/apps/{app}/push/apns", apns)
        device = owner.post("/me/push-devices", {"provider": "apns", "app_id": app, "token": "ab" * 32}, 201)
        # No worker runs here, so nothing is ever sent.
        webhook = owner.post("/webhooks", {"url": "https://receiver.example/"}, 201)["id"]
        account = {"project_id": "example", "client_email": "a@push.example"}
        return {
            "app": app,
            "apns_key": apns["private_key"],
            "service_account": account | {"private_key": pem(rsa.generate_private_key(65537, 2048))},
            "push_device": device["id"],
            "webhook": webhook,
            "delivery": owner.post(f"/webhooks/{webhook}/ping", status=201)["id"],
        }

    def _club(self):
        """The owner's, with a finished evening, one about to start, and a member who has an account."""
        owner = self.owner
        club = owner.post("/clubs", {"name": "Example club", "shows_names": True}, 201)["id"]
        listed = [{"name": "Ann", "username": USERNAME}, {"name": "Anne"}]
        member, other = owner.post(f"/clubs/{club}/members", {"members": listed})["members"]
        hall = TOURNAMENT | {"venue": "hall", "round_count": 1}
        past, coming = (owner.post("/tournaments", hall, 201)["id"] for _ in range(2))
        evenings = [
            owner.post(f"/clubs/{club}/evenings", {"tournament_id": each}, 201)["id"] for each in (past, coming)
        ]
        pairs = [{"member_id": member["id"], "partner": "Bo"}, {"name": "Cleo", "partner": "Dag"}]
        owner.post(f"/evenings/{evenings[0]}/attendees", {"attendees": pairs})
        owner.post(f"/tournaments/{past}/rounds/1/start")
        sheets = [{"table_number": 1, "hands": [{"ns": 7, "ew": 6}]}]
        owner.post(f"/tournaments/{past}/rounds/1/results", {"sheets": sheets})
        owner.post(f"/tournaments/{past}/finish")
        season = owner.get(f"/clubs/{club}/seasons")["items"][0]["id"]
        named = {"club": club, "season": season, "member": member["id"], "other_member": other["id"]}
        return named | {"evening": evenings[0], "coming_evening": evenings[1], "attendees": pairs}

    def _daily(self):
        table_id = daily.finish(self.owner)
        daily.play_at_random(daily.experts_table())
        daily.score()
        return {"daily_table": table_id, "daily_result": self.owner.get("/daily/classic")["boards"][0]["result"]["id"]}

    def _tournaments(self):
        owner = self.owner
        self.other_organiser.post("/tournaments", TOURNAMENT, 201)
        made = {"open": owner.post("/tournaments", TOURNAMENT, 201)["id"]}
        self.seated.post(f"/tournaments/{made['open']}/entries", status=201)
        for stage in ("ready", "begun", "scored"):
            made[stage] = owner.post("/tournaments", TOURNAMENT | {"venue": "hall", "round_count": 1}, 201)["id"]
            pairs = [{"name": f"Example {number}", "partner": f"Partner {number}"} for number in range(2)]
            owner.post(f"/tournaments/{made[stage]}/entrants", {"entrants": pairs}, 201)
            if stage != "ready":
                owner.post(f"/tournaments/{made[stage]}/rounds/1/start")
        sheets = [{"table_number": 1, "hands": [{"ns": 7, "ew": 6}]}]
        owner.post(f"/tournaments/{made['scored']}/rounds/1/results", {"sheets": sheets})
        return {f"{stage}_tournament": each for stage, each in made.items()} | {"sheets": sheets}

    def _lobby(self):
        host = self.nobody.guest()
        table = host.post("/tables", {"variant": "classic"}, 201)
        self.owner.post("/matchmaking", {"variant": "classic"}, 201)
        return {
            "invitation": host.post(f"/tables/{table['id']}/invitations", {"username": USERNAME}, 201)["id"],
            "invite_code": table["invite_code"],
            "pair_code": host.post("/matchmaking", {"variant": "classic", "as_pair": True}, 201)["pair_code"],
        }

    def _tables(self, visibility):
        tables = {}
        for stage in ("waiting", "full"):
            made = self.owner.post("/tables", {"variant": "classic", "visibility": visibility}, 201)
            self.seated.post(f"/tables/{made['id']}/join", {"invite_code": made["invite_code"], "seat": "E"})
            tables[stage] = made["id"]
        self.owner.post(f"/tables/{tables['full']}/bots")
        players = [self.owner, self.seated, *self.bystanders]
        for stage, variant in (("playing", "classic"), ("bidding", "norwegian")):
            # The deal is preset so that the owner, who sits North, is to move.
            deal = self.owner.call("POST", "/deals/parse", PBN)["deals"][0]["cards"]
            preset = {"dealer": "W", "cards": deal} | ({"trump": "H"} if variant == "classic" else {})
            options = {"visibility": visibility, "hints": True, "deals": [preset], "rules": None}
            tables[stage] = Game(self.nobody, variant, players, **options).id
            assert store.load(tables[stage]).state.hand.to_move is Seat.N
        tables["finished"] = play_out(Game(self.nobody, "classic", players, visibility=visibility, rules=None).id).id
        return tables
