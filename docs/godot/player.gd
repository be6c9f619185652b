extends CharacterBody3D

const SPEED := 4.0
const TURNING := 2.5
const JUMP := 5.0


func _ready() -> void:
	# Every entity is in the group of its class, and has its fields as metadata.
	var start: Node3D = get_tree().get_first_node_in_group("player_start")
	if start:
		global_position = start.global_position
		global_rotation.y = start.global_rotation.y
	for trigger: Area3D in get_tree().get_nodes_in_group("trigger"):
		trigger.body_entered.connect(func(body: Node) -> void:
			if body == self:
				print("Entered ", trigger.name, ": ", trigger.get_meta("on_enter")))


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis("ui_right", "ui_left") * TURNING * delta)
	var walk := basis.z * Input.get_axis("ui_up", "ui_down") * SPEED
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP
	move_and_slide()
