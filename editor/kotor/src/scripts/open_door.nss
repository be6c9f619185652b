void main()
{
    object door = GetObjectByTag("door_tag");
    SetLocked(door, FALSE);
    AssignCommand(door, ActionOpenDoor(door));
}
